#include "data/split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "data/lots.h"

/* Of each class's training images, in a draw by rank. */
constexpr double OFFICIAL_SHARE = 0.1;
constexpr double PHOTO_SHARE = 0.15;

typedef struct {
    int images, groups; /* in the training split; `groups` stops counting at three */
    int seen[SPLIT_NONE];
    int share, taken; /* images that a drawn split should take, and has */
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

static class_tally *tally_classes(const collection *images) {
    class_tally *tallies = allocate(images->classes, sizeof *tallies);
    for (const sample *each = images->samples; each < images->samples + images->count; each++) {
        if (each->split != SPLIT_TRAINING)
            continue;
        class_tally *tally = &tallies[each->label];
        bool is_new = tally->groups < COUNT_OF(tally->seen);
        for (int i = 0; i < tally->groups; i++)
            is_new &= tally->seen[i] != each->original;
        if (is_new)
            tally->seen[tally->groups++] = each->original;
        tally->images++;
    }
    /* Rounding the running total keeps the whole split at its share. */
    double share = images->photos ? PHOTO_SHARE : OFFICIAL_SHARE;
    for (int c = 0, before = 0; c < images->classes; before += tallies[c++].images)
        tallies[c].share =
            (int)(lround(share * (before + tallies[c].images)) - lround(share * before));
    return tallies;
}

static bool classes_suffice(const collection *images, const class_tally *tallies, int needed) {
    for (int c = 0; c < images->classes; c++)
        if (tallies[c].images < needed)
            return fail("the class '%s' has %d picture%s of its own to train on; each class needs "
                        "at least %d",
                        images->class_names[c], tallies[c].images,
                        tallies[c].images == 1 ? "" : "s", needed);
    for (int c = 0; c < images->classes; c++)
        if (tallies[c].groups < needed)
            notice("the class '%s' cannot be in every split: its %d pictures are copies of %d",
                   images->class_names[c], tallies[c].images, tallies[c].groups);
    return true;
}

/* Each class gives its share, and at least one image, as long as it keeps `reserved` of them. */
static void draw_by_rank(collection *images, split_kind split, class_tally *tallies, int reserved,
                         uint64_t seed) {
    int *order = shuffled(images->count, seed, split == SPLIT_TEST ? "test" : "validation");
    for (int c = 0; c < images->classes; c++)
        tallies[c].taken = 0;
    for (int i = 0; i < images->count; i++) {
        sample *each = &images->samples[order[i]];
        class_tally *tally = &tallies[each->label];
        if (each->split == SPLIT_TRAINING && (!tally->taken || tally->taken < tally->share) &&
            tally->images > reserved) {
            each->split = split;
            tally->taken++;
            tally->images--;
        }
    }
    free(order);
}

static bool fills_every_split(const collection *images) {
    for (split_kind split = 0; split < SPLIT_NONE; split++)
        if (!count_in(images, split))
            return fail("there are too few %simages for three splits",
                        images->photos ? "different " : "");
    return true;
}

bool split_assign(collection *images, uint64_t seed, split_ledger *ledger) {
    if (images->classes < 2)
        return fail("there is only one class, and a classifier needs at least two");
    const bool drawn[SPLIT_NONE] = {[SPLIT_VALIDATION] = !count_in(images, SPLIT_VALIDATION),
                                    [SPLIT_TEST] = !count_in(images, SPLIT_TEST)};
    class_tally *tallies = tally_classes(images);
    const bool enough =
        !images->photos ||
        classes_suffice(images, tallies, 1 + drawn[SPLIT_TEST] + drawn[SPLIT_VALIDATION]);
    if (enough && ledger)
        lots_draw(images, drawn, seed, ledger);
    if (enough && !ledger && drawn[SPLIT_TEST])
        draw_by_rank(images, SPLIT_TEST, tallies, 1 + drawn[SPLIT_VALIDATION], seed);
    if (enough && !ledger && drawn[SPLIT_VALIDATION])
        draw_by_rank(images, SPLIT_VALIDATION, tallies, 1, seed);
    free(tallies);
    return enough && fills_every_split(images);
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

dataset split_arrange(collection *images, uint64_t seed, bool grouped) {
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
                    .groups = grouped ? number_groups(images, placed) : nullptr,
                    .range = images->range,
                    .photos = images->photos};
    measure_levels(&data);
    return data;
}
