#include "data/copies.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "data/lookalikes.h"
#include "data/sets.h"

/* The likeness that makes two pictures copies, by strictness. None reaches the last. */
static const float LEAST_LIKENESS[] = {0.8f, 0.9f, 0.95f, 0.975f, 0.99f, 2};

typedef struct {
    uint64_t key;
    int index;
} keyed;

static int by_key(const void *first, const void *second) {
    const keyed *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->index - b->index;
}

/* Joins the samples with equal keys, and leaves the first of each in `list`. Returns their number.
 */
static int join_equal(int *parents, keyed *list, int count) {
    qsort(list, count, sizeof *list, by_key);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (kept && list[i].key == list[kept - 1].key)
            sets_join(parents, list[i].index, list[kept - 1].index);
        else
            list[kept++] = list[i];
    return kept;
}

/* Joins what belongs together beyond doubt. Lists the different pictures in `distinct`, in an order
 * that follows from their pixels alone, and returns their number. */
static int join_certain(const collection *images, int *parents, int *distinct) {
    keyed *named = allocate(images->count, sizeof *named),
          *all = allocate(images->count, sizeof *all);
    int named_count = 0, count = 0;
    for (int i = 0; i < images->count; i++) {
        parents[i] = i;
        if (images->samples[i].split == SPLIT_NONE)
            continue;
        all[count++] =
            (keyed){XXH3_64bits(collection_image(images, i), shape_size(images->image)), i};
        if (images->identities[i].group_name)
            named[named_count++] = (keyed){images->identities[i].group_name, i};
    }
    join_equal(parents, named, named_count);
    count = join_equal(parents, all, count);
    for (int i = 0; i < count; i++)
        distinct[i] = all[i].index;
    free(all);
    free(named);
    return count;
}

/* Parts under a fixed camera, or simple shapes on a plain ground, look alike without being copies.
 * They form a crowd: one group with much of a class, and no two others of a comparable size beside
 * it, as there would be among a few videos. A former crowd must crumble before it counts as parted.
 */
static bool is_crowd(int size, int class_size, int third_largest, bool was_crowd) {
    constexpr int FEWEST = 12;
    return size >= FEWEST && (was_crowd ? size > class_size / 20
                                        : size > class_size / 3 && size / 10 >= third_largest);
}

static int run_length(const keyed *list, int count, int first) {
    int length = 1;
    while (first + length < count && list[first + length].index == list[first].index)
        length++;
    return length;
}

/* `members` has the group of each different picture in one class, sorted. */
static void mark_crowds_of_class(const keyed *members, int count, const uint8_t *strictness,
                                 bool *crowded) {
    int largest[3] = {0};
    for (int first = 0, size; first < count; first += size) {
        size = run_length(members, count, first);
        for (int rank = 0, held = size; rank < COUNT_OF(largest); rank++)
            if (held > largest[rank]) {
                const int displaced = largest[rank];
                largest[rank] = held;
                held = displaced;
            }
    }
    for (int first = 0, size; first < count; first += size) {
        const int group = members[first].index;
        size = run_length(members, count, first);
        crowded[group] |= is_crowd(size, count, largest[2], strictness[group] > 0);
    }
}

/* Raises the strictness of every picture in a crowd, and says whether there was one. */
static bool tighten_crowds(const collection *images, const int *distinct, int count, int *parents,
                           uint8_t *strictness) {
    keyed *members = allocate(count, sizeof *members);
    bool *crowded = allocate(images->count, sizeof *crowded), any = false;
    for (int i = 0; i < count; i++)
        members[i] = (keyed){images->samples[distinct[i]].label, set_of(parents, distinct[i])};
    qsort(members, count, sizeof *members, by_key);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].key == members[first].key)
            end++;
        mark_crowds_of_class(members + first, end - first, strictness, crowded);
    }
    for (int i = 0; i < images->count; i++)
        if (crowded[set_of(parents, i)] && strictness[i] + 1 < COUNT_OF(LEAST_LIKENESS)) {
            strictness[i]++;
            any = true;
        }
    free(crowded);
    free(members);
    return any;
}

static void tell_of_crowds(const collection *images, lookalike_list alike, int *parents,
                           const uint8_t *strictness) {
    int count = 0;
    for (int i = 0; i < images->count; i++)
        count += strictness[i] > 0;
    for (const lookalike *pair = alike.pairs; pair < alike.pairs + alike.count; pair++)
        if (set_of(parents, pair->a) != set_of(parents, pair->b)) {
            notice("%d pictures, such as %s, look alike but are too many to keep in one split. If "
                   "they "
                   "are frames of one video or shots of one object, the scores will be too high",
                   count,
                   images->samples[pair->a].source ? images->samples[pair->a].source : "the first");
            return;
        }
}

void copies_find(collection *images) {
    int *certain = allocate(images->count, sizeof(int)),
        *parents = allocate(images->count, sizeof(int));
    int *distinct = allocate(images->count, sizeof *distinct);
    uint8_t *strictness = allocate(images->count, sizeof *strictness);
    const int count = join_certain(images, certain, distinct);
    const lookalike_list alike = lookalikes_find(images, distinct, count, LEAST_LIKENESS[0]);
    do {
        memcpy(parents, certain, images->count * sizeof *parents);
        for (const lookalike *pair = alike.pairs; pair < alike.pairs + alike.count; pair++)
            if (pair->likeness >= LEAST_LIKENESS[strictness[pair->a]] &&
                pair->likeness >= LEAST_LIKENESS[strictness[pair->b]])
                sets_join(parents, pair->a, pair->b);
    } while (tighten_crowds(images, distinct, count, parents, strictness));
    tell_of_crowds(images, alike, parents, strictness);
    for (int i = 0; i < images->count; i++)
        images->samples[i].original = set_of(parents, i);
    free(alike.pairs);
    free(strictness);
    free(distinct);
    free(parents);
    free(certain);
}
