#include "model/scoring.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "data/copies.h"

constexpr int NO_CLASS = -1;
constexpr int MOST_NAMED = 10; /* in a message */

static int class_named(const model *network, const char *name) {
    int similar = NO_CLASS, similar_count = 0;
    for (int c = 0; c < network->plan.classes; c++) {
        if (strcmp(network->class_names[c], name) == 0)
            return c;
        if (!span_compare_caseless(span_of(network->class_names[c]), span_of(name))) {
            similar = c;
            similar_count++;
        }
    }
    return similar_count == 1 ? similar : NO_CLASS;
}

/* Such as "'cat', 'dog' and 3 more", in a new string. */
static char *name_list(char *const *names, int count) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < count && i < MOST_NAMED; i++)
        fprintf(stream, "%s'%.40s'", i ? ", " : "", names[i]);
    if (count > MOST_NAMED)
        fprintf(stream, " and %d more", count - MOST_NAMED);
    fclose(stream);
    return text;
}

static bool refuse_classes(const scoring_request *request, char *const *unknown, int count) {
    char *theirs = name_list(unknown, count);
    char *ours = name_list(request->network->class_names, request->network->plan.classes);
    fail("%s has classes that the model lacks: %s. Rename or remove them; the model has %s",
         request->source.data, theirs, ours);
    free(theirs);
    free(ours);
    return false;
}

static bool is_chosen(const sample *picture, const scoring *result) {
    return result->test_only ? picture->split == SPLIT_TEST : picture->split != SPLIT_NONE;
}

/* Sets the model's class for each of the data's. Only those of chosen pictures need one. */
static bool match_classes(const scoring_request *request, const collection *images,
                          const scoring *result, int *classes) {
    bool *is_used = allocate(images->classes, sizeof *is_used);
    for (const sample *each = images->samples; each < images->samples + images->count; each++)
        if (is_chosen(each, result))
            is_used[each->label] = true;
    char **unknown = allocate(images->classes, sizeof *unknown);
    int unknown_count = 0;
    for (int c = 0; c < images->classes; c++) {
        classes[c] = class_named(request->network, images->class_names[c]);
        if (is_used[c] && classes[c] == NO_CLASS)
            unknown[unknown_count++] = images->class_names[c];
    }
    const bool matched = unknown_count == 0 || refuse_classes(request, unknown, unknown_count);
    free(unknown);
    free(is_used);
    return matched;
}

/* For each group, by its first sample: whether the model has seen any of its pictures. */
static bool *seen_groups(const model *network, const collection *images) {
    bool *seen = allocate(images->count, sizeof *seen);
    for (int i = 0; i < images->count; i++)
        if (images->samples[i].split != SPLIT_NONE &&
            seen_includes(&network->seen, images->image, collection_image(images, i)))
            seen[images->samples[i].original] = true;
    return seen;
}

/* Moves the pixels to score to the front of `images`, lists their labels and groups, and returns
 * how many they are. */
static int gather(const scoring_request *request, collection *images, const int *classes,
                  scoring *result, uint16_t *labels, uint32_t *groups) {
    bool *seen = seen_groups(request->network, images);
    int count = 0;
    for (int i = 0; i < images->count; i++) {
        const sample *picture = &images->samples[i];
        if (!is_chosen(picture, result))
            continue;
        result->seen += seen[picture->original];
        if (seen[picture->original] && !request->everything)
            continue;
        memmove(collection_image(images, count), collection_image(images, i),
                shape_size(images->image));
        labels[count] = classes[picture->label];
        groups[count++] = picture->original;
    }
    free(seen);
    return count;
}

static bool refuse_empty(const scoring_request *request, const scoring *result) {
    if (result->seen == 0)
        return fail("found no picture that can be read in %s", request->source.data);
    return fail("the model learned from all %d %spictures of %s, or from copies of them, so their "
                "score would flatter it; give it new pictures",
                result->seen, result->test_only ? "test " : "", request->source.data);
}

static bool score_chosen(const scoring_request *request, collection *images, const int *classes,
                         scoring *result) {
    const model *network = request->network;
    uint16_t *labels = allocate(images->count, sizeof *labels);
    uint32_t *groups = allocate(images->count, sizeof *groups);
    const int count = gather(request, images, classes, result, labels, groups);
    float *probabilities = allocate(count, network->plan.classes * sizeof *probabilities);
    const classifier trained = model_classifier(network, request->backend);
    const bool scored =
        count > 0 ? classify(&trained, images->image, count, images->pixels, probabilities)
                  : refuse_empty(request, result);
    if (scored) {
        const answers given = {count,  network->plan.classes, probabilities, labels, groups,
                               nullptr};
        result->card = scorecard_of(&given, network->class_names);
        result->card.left_out = request->everything ? 0 : result->seen;
    }
    free(probabilities);
    free(groups);
    free(labels);
    return scored;
}

/* The official sets are taken as they are, as in a run. */
static void find_groups(collection *images) {
    for (int i = 0; i < images->count; i++)
        images->samples[i].original = i;
    if (images->photos)
        copies_find(images);
}

static bool score_collection(const scoring_request *request, collection *images, scoring *result) {
    const shape found = images->image, wanted = request->network->image;
    if (memcmp(&found, &wanted, sizeof found) != 0)
        return fail("%s has images of %dx%dx%d, and the model takes %dx%dx%d", request->source.data,
                    found.height, found.width, found.channels, wanted.height, wanted.width,
                    wanted.channels);
    for (int i = 0; i < images->count; i++)
        result->test_only |= images->samples[i].split == SPLIT_TEST && !request->everything;
    int *classes = allocate(images->classes, sizeof *classes);
    const bool matched = match_classes(request, images, result, classes);
    if (matched)
        find_groups(images);
    const bool scored = matched && score_chosen(request, images, classes, result);
    free(classes);
    return scored;
}

bool scoring_run(const scoring_request *request, scoring *result) {
    const model *network = request->network;
    source_request wanted = request->source;
    wanted.model =
        &(model_input){network->image, network->range, network->plan.classes, network->class_names};
    data_source source;
    collection images = {};
    const bool read = source_open(&source, &wanted) &&
                      source_read(&source, (picture_size){}, request->scratch, &images);
    if (read)
        notes_tell_left_out(&images.notes, "");
    *result =
        (scoring){.knows_seen = network->seen.count > 0, .unreadable = images.notes.left_out_count};
    const bool scored = read && score_collection(request, &images, result);
    collection_free(&images);
    source_close(&source);
    return scored;
}

void scoring_explain(const scoring *result) {
    const scorecard *card = &result->card;
    notice("scored %d picture%s%s", card->pictures, card->pictures == 1 ? "" : "s",
           result->test_only ? " of the data's own test split, and none of its other splits" : "");
    if (card->left_out > 0)
        notice("left out %d that the model learned from, counting their copies", card->left_out);
    else if (result->seen > 0)
        notice("the model learned from %d of them or from their copies, so this score flatters it",
               result->seen);
    if (!result->knows_seen)
        notice("this model doesn't record which pictures it learned from; if any of them are among "
               "these, the score flatters it");
}

bool scoring_write_json(const scoring *result, const char *path) {
    cJSON *object = scorecard_to_json(&result->card);
    cJSON_AddStringToObject(object, "split", result->test_only ? "test" : "all");
    cJSON_AddNumberToObject(object, "seen", result->knows_seen ? (double)result->seen : NAN);
    cJSON_AddNumberToObject(object, "unreadable", result->unreadable);
    const bool written = json_write(path, object);
    cJSON_Delete(object);
    return written;
}
