#include "data/lots.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/integers.h"
#include "base/memory.h"

/* A lot is a hash. The lowest 15% of all lots are for testing and the highest for validation. */
constexpr uint64_t HELD_OUT_LOTS = UINT64_MAX / 100 * 15;

/* Whatever the lots say, a held-out split gets a tenth of a class's groups, up to this many. */
constexpr int ENOUGH_TO_SCORE = 20;

/* How readily a group leaves its split for one that lacks a class. */
typedef enum { MOVES_FREELY, MOVES_IF_NEEDED, MOVES_AS_LAST_RESORT } mobility;

typedef struct {
    uint64_t lot; /* from the lowest of its names' or, if it has none, of its photos' */
    int size;
    bool named, remembered, moved;
    mobility moves;
    split_kind split; /* the earliest, where its photos lie in several */
} group;

/* A group's presence in a class. */
typedef struct {
    int class_size, label;
    group *of;
} membership;

static uint64_t key_of(const collection *images, int index) {
    sample_identity identity = images->identities[index];
    if (!identity.content)
        identity.content = XXH3_64bits(collection_image(images, index), shape_size(images->image));
    return XXH3_64bits(&identity, sizeof identity);
}

static void add_photo(group *to, uint64_t key, uint64_t name, split_kind earlier, uint64_t seed) {
    const uint64_t lot = XXH3_64bits_withSeed(name ? &name : &key, sizeof key, seed);
    const bool named = name != 0;
    if (!to->size++ || named > to->named || (named == to->named && lot < to->lot)) {
        to->lot = lot;
        to->named = named;
    }
    if (earlier != SPLIT_NONE && (!to->remembered || earlier < to->split)) {
        to->split = earlier;
        to->remembered = true;
        to->moves = MOVES_AS_LAST_RESORT;
    }
}

static split_kind split_by_lot(uint64_t lot, const bool *drawn) {
    const split_kind split = lot < HELD_OUT_LOTS    ? SPLIT_TEST
                             : ~lot < HELD_OUT_LOTS ? SPLIT_VALIDATION
                                                    : SPLIT_TRAINING;
    return drawn[split] ? split : SPLIT_TRAINING;
}

/* The rarest class comes last, and so has the last word on a group that it shares. */
static int by_class_then_lot(const void *first, const void *second) {
    const membership *a = first, *b = second;
    if (a->label != b->label)
        return a->class_size != b->class_size ? b->class_size - a->class_size : a->label - b->label;
    return a->of->lot != b->of->lot ? (a->of->lot > b->of->lot) - (a->of->lot < b->of->lot)
                                    : (a->of > b->of) - (a->of < b->of);
}

/* Sorts the photos' memberships, keeps one for each group in each class, and returns their number.
 * A new group with over a third of a class is for training, as it would swamp any other split. */
static int merge_memberships(membership *members, int count) {
    qsort(members, count, sizeof *members, by_class_then_lot);
    int kept = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        const membership each = members[first];
        while (end < count && members[end].of == each.of && members[end].label == each.label)
            end++;
        if (!each.of->remembered && end - first > 1 && end - first > each.class_size / 3) {
            each.of->split = SPLIT_TRAINING;
            each.of->moves = MOVES_IF_NEEDED;
        }
        members[kept++] = each;
    }
    return kept;
}

/* Fills each split up to `least` from those above theirs. Held-out splits take the lots nearest to
 * their own, so that the choice changes little as photos are added. */
static void fill_splits(const membership *members, int count, const int *least, mobility most) {
    int held[SPLIT_NONE] = {0};
    for (int i = 0; i < count; i++)
        held[members[i].of->split]++;
    static const split_kind by_need[] = {SPLIT_TRAINING, SPLIT_TEST, SPLIT_VALIDATION};
    for (int turn = 0; turn < COUNT_OF(by_need); turn++) {
        const split_kind split = by_need[turn];
        for (int i = 0; i < count && held[split] < least[split]; i++) {
            group *each = members[split == SPLIT_VALIDATION ? count - 1 - i : i].of;
            if (each->split == split || each->moves > most ||
                held[each->split] <= least[each->split])
                continue;
            held[each->split]--;
            held[split]++;
            each->split = split;
            each->moved = true;
        }
    }
}

static void serve_class(const membership *members, int count, const bool *drawn) {
    const int share = count < 10 ? 1 : smaller(count / 10, ENOUGH_TO_SCORE);
    const int validation = drawn[SPLIT_VALIDATION] && count > 1 + drawn[SPLIT_TEST],
              test = drawn[SPLIT_TEST] && count > 1;
    const int enough[] = {count > 1 ? count / 2 : 1, share * validation, share * test},
              one[] = {1, validation, test};
    fill_splits(members, count, enough, MOVES_FREELY);
    fill_splits(members, count, one, MOVES_IF_NEEDED);
    fill_splits(members, count, one, MOVES_AS_LAST_RESORT);
}

static void serve_classes(membership *members, int count, int classes, const bool *drawn) {
    int *sizes = allocate(classes, sizeof *sizes);
    for (int i = 0; i < count; i++)
        sizes[members[i].label]++;
    for (int i = 0; i < count; i++)
        members[i].class_size = sizes[members[i].label];
    free(sizes);
    count = merge_memberships(members, count);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].label == members[first].label)
            end++;
        serve_class(members + first, end - first, drawn);
    }
}

void lots_draw(collection *images, const bool drawn[SPLIT_NONE], uint64_t seed,
               split_ledger *ledger) {
    group *groups = allocate(images->count, sizeof *groups);
    membership *members = allocate(images->count, sizeof *members);
    uint64_t *keys = allocate(images->count, sizeof *keys);
    split_kind *splits = allocate(images->count, sizeof *splits);
    int count = 0, moved = 0;
    for (int i = 0; i < images->count; i++) {
        const sample *each = &images->samples[i];
        if (each->split != SPLIT_TRAINING)
            continue;
        keys[count] = key_of(images, i);
        const split_kind earlier = ledger_find(ledger, keys[count]);
        splits[count] = earlier == SPLIT_TRAINING || (earlier != SPLIT_NONE && drawn[earlier])
                            ? earlier
                            : SPLIT_NONE;
        add_photo(&groups[each->original], keys[count], images->identities[i].group_name,
                  splits[count], seed);
        members[count++] = (membership){.label = each->label, .of = &groups[each->original]};
    }
    for (group *each = groups; each < groups + images->count; each++) {
        each->lot =
            XXH3_64bits(&each->lot, sizeof each->lot); /* the lowest of many is no fair lot */
        if (!each->remembered)
            each->split = split_by_lot(each->lot, drawn);
    }
    serve_classes(members, count, images->classes, drawn);
    split_kind *split = splits;
    for (sample *each = images->samples; each < images->samples + images->count; each++) {
        if (each->split != SPLIT_TRAINING)
            continue;
        const group *own = &groups[each->original];
        each->split = *split == SPLIT_NONE || own->moved ? own->split : *split;
        moved += *split != SPLIT_NONE && *split != each->split;
        *split++ = each->split;
    }
    if (moved)
        notice("moved %d photo%s to a split that had none of %s class", moved,
               moved == 1 ? "" : "s", moved == 1 ? "its" : "their");
    ledger_record(ledger, keys, splits, count);
    free(splits);
    free(keys);
    free(members);
    free(groups);
}
