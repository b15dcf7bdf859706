#include "data/split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

/* Of each class's training images. Photos are few, and a tenth of them would measure little. */
static const double OFFICIAL_SHARE = 0.1, PHOTO_SHARE = 0.15;

typedef struct {
    int images, pictures; /* in the training split; copies are one picture */
    int share;            /* images that a drawn split takes */
    int taken;
} class_tally;

static int *shuffled(int count, uint64_t seed, const char *purpose) {
    int *order = allocate(count, sizeof *order);
    for (int i = 0; i < count; i++)
        order[i] = i;
    gsl_rng *rng = random_stream(seed, purpose, 0, 0);
    if (count)
        gsl_ran_shuffle(rng, order, count, sizeof *order);
    gsl_rng_free(rng);
    return order;
}

static int count_in(const collection *images, split_kind split) {
    int count = 0;
    for (int i = 0; i < images->count; i++)
        count += images->samples[i].split == split;
    return count;
}

static void drop_shared_pictures(collection *images) {
    const sample **keeper = allocate(images->count, sizeof(sample *));
    sample *end = images->samples + images->count;
    for (const sample *each = images->samples; each < end; each++)
        if (each->split != SPLIT_NONE &&
            (!keeper[each->original] || each->split > keeper[each->original]->split))
            keeper[each->original] = each;
    for (sample *each = images->samples; each < end; each++)
        if (keeper[each->original] && each->split < keeper[each->original]->split) {
            char *reason = text_format("it is a copy of %s", keeper[each->original]->source);
            collection_leave_out(images, each->source, reason);
            free(reason);
            each->split = SPLIT_NONE;
        }
    free(keeper);
}

/* Also counts each original's `copies`, itself among them. */
static class_tally *tally_classes(const collection *images, int *copies) {
    class_tally *tallies = allocate(images->classes, sizeof *tallies);
    for (int i = 0; i < images->count; i++) {
        const sample *each = &images->samples[i];
        if (each->split == SPLIT_TRAINING) {
            tallies[each->label].images++;
            tallies[each->label].pictures += each->original == i;
            copies[each->original]++;
        }
    }
    /* Rounding the running total keeps the whole split at its share. */
    double share = images->photos ? PHOTO_SHARE : OFFICIAL_SHARE;
    for (int c = 0, before = 0; c < images->classes; before += tallies[c++].images)
        tallies[c].share =
            (int)(lround(share * (before + tallies[c].images)) - lround(share * before));
    return tallies;
}

static bool classes_suffice(const collection *images, const class_tally *tallies, int needed) {
    for (int c = 0; c < images->classes; c++) {
        int count = tallies[c].pictures ? tallies[c].images : 0;
        if (count < needed)
            return fail("the class '%s' has %d picture%s of its own to train on; each class needs "
                        "at least %d",
                        images->class_names[c], count, count == 1 ? "" : "s", needed);
    }
    for (int c = 0; c < images->classes; c++)
        if (tallies[c].pictures < needed)
            notice("the class '%s' cannot be in every split: its %d pictures are copies of %d",
                   images->class_names[c], tallies[c].images, tallies[c].pictures);
    return true;
}

/* Each class gives at least one picture, as long as it keeps `reserved` of them. */
static void draw(collection *images, split_kind split, class_tally *tallies, const int *copies,
                 int reserved, uint64_t seed) {
    int *order = shuffled(images->count, seed, split == SPLIT_TEST ? "test" : "validation");
    for (int c = 0; c < images->classes; c++)
        tallies[c].taken = 0;
    /* The second pass serves the classes in which every picture has too many copies to fit. */
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < images->count; i++) {
            sample *each = &images->samples[order[i]];
            class_tally *tally = &tallies[each->label];
            int size = copies[order[i]];
            bool fits = pass ? !tally->taken : tally->taken + size <= tally->share;
            if (size && each->split == SPLIT_TRAINING && fits && tally->pictures > reserved) {
                each->split = split;
                tally->taken += size;
                tally->pictures--;
            }
        }
    for (int i = 0; i < images->count; i++)
        if (images->samples[i].split == SPLIT_TRAINING)
            images->samples[i].split = images->samples[images->samples[i].original].split;
    free(order);
}

bool split_assign(collection *images, uint64_t seed) {
    if (images->classes < 2)
        return fail("there is only one class, and a classifier needs at least two");
    drop_shared_pictures(images);
    bool draws_test = !count_in(images, SPLIT_TEST);
    bool draws_validation = !count_in(images, SPLIT_VALIDATION);
    int *copies = allocate(images->count, sizeof *copies);
    class_tally *tallies = tally_classes(images, copies);
    bool enough =
        !images->photos || classes_suffice(images, tallies, 1 + draws_test + draws_validation);
    if (enough && draws_test)
        draw(images, SPLIT_TEST, tallies, copies, 1 + draws_validation, seed);
    if (enough && draws_validation)
        draw(images, SPLIT_VALIDATION, tallies, copies, 1, seed);
    free(tallies);
    free(copies);
    for (split_kind split = 0; enough && split < SPLIT_NONE; split++)
        enough = count_in(images, split) || fail("there are too few images for three splits");
    return enough;
}

/* Moves image `from[i]` to place i, one cycle at a time, so that no second copy is needed. */
static void permute(collection *images, int *from) {
    size_t bytes = shape_size(images->image);
    uint8_t *held_pixels = allocate(bytes, 1);
    for (int start = 0; start < images->count; start++) {
        if (from[start] == start)
            continue;
        sample held = images->samples[start];
        memcpy(held_pixels, collection_image(images, start), bytes);
        for (int place = start, next; from[place] != place; place = next) {
            next = from[place];
            from[place] = place;
            images->samples[place] = next == start ? held : images->samples[next];
            memcpy(collection_image(images, place),
                   next == start ? held_pixels : collection_image(images, next), bytes);
        }
    }
    free(held_pixels);
}

/* Whole-number sums, so that every machine gets the same figures. */
static void measure_levels(dataset *data) {
    int channels = data->image.channels;
    size_t bytes = shape_size(data->image);
    uint64_t sums[MAX_CHANNELS] = {0}, squares[MAX_CHANNELS] = {0};
    for (const uint8_t *image = data->pixels; image < data->pixels + bytes * data->training.count;
         image += bytes)
        for (int c = 0; c < channels; c++) {
            uint64_t sum = 0, square = 0;
            for (size_t i = c; i < bytes; i += channels) {
                sum += image[i];
                square += (uint64_t)image[i] * image[i];
            }
            sums[c] += sum;
            squares[c] += square;
        }
    double count = (double)data->training.count * data->image.height * data->image.width;
    for (int c = 0; c < channels; c++) {
        double mean = (double)sums[c] / count;
        data->mean[c] = (float)mean;
        data->deviation[c] = (float)sqrt(fmax((double)squares[c] / count - mean * mean, 1));
    }
}

static uint32_t *number_groups(const collection *images, int samples) {
    uint32_t *groups = allocate(images->count, sizeof *groups);
    int *after_first = allocate(samples, sizeof *after_first);
    for (int i = 0; i < images->count; i++) {
        int *known = &after_first[images->samples[i].original];
        if (!*known)
            *known = i + 1;
        groups[i] = *known - 1;
    }
    free(after_first);
    return groups;
}

static int by_place(const void *first, const void *second, void *context) {
    const int *places = context, a = *(const int *)first, b = *(const int *)second;
    return places[a] != places[b] ? places[a] - places[b] : a - b;
}

/* Moves each group's members up to the first of them. */
static void gather_groups(const collection *images, int *order, int count) {
    int *of_group = allocate(images->count, sizeof(int)),
        *places = allocate(images->count, sizeof(int));
    for (int i = count - 1; i >= 0; i--)
        of_group[images->samples[order[i]].original] = i;
    for (int i = 0; i < count; i++)
        places[order[i]] = of_group[images->samples[order[i]].original];
    qsort_r(order, count, sizeof *order, by_place, places);
    free(places);
    free(of_group);
}

dataset split_arrange(collection *images, uint64_t seed) {
    int *order = shuffled(images->count, seed, "order");
    int *from = allocate(images->count, sizeof *from);
    image_range ranges[SPLIT_NONE + 1];
    int placed = 0;
    for (split_kind split = 0; split <= SPLIT_NONE; split++) {
        ranges[split] = (image_range){placed, count_in(images, split)};
        for (int i = 0; i < images->count; i++)
            if (images->samples[order[i]].split == split)
                from[placed++] = order[i];
    }
    gather_groups(images, from + ranges[SPLIT_VALIDATION].first, ranges[SPLIT_VALIDATION].count);
    permute(images, from);
    free(from);
    free(order);
    images->count = ranges[SPLIT_NONE].first;

    uint16_t *labels = allocate(images->count, sizeof *labels);
    for (int i = 0; i < images->count; i++)
        labels[i] = (uint16_t)images->samples[i].label;
    dataset data = {.image = images->image,
                    .classes = images->classes,
                    .class_names = images->class_names,
                    .training = ranges[SPLIT_TRAINING],
                    .validation = ranges[SPLIT_VALIDATION],
                    .test = ranges[SPLIT_TEST],
                    .pixels = images->pixels,
                    .labels = labels,
                    .groups = images->photos ? number_groups(images, placed) : nullptr,
                    .range = images->range,
                    .photos = images->photos};
    measure_levels(&data);
    return data;
}
