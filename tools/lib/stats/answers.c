#include "stats/answers.h"

#include <stdlib.h>

#include "base/memory.h"

int likeliest_class(const float *probabilities, int classes) {
    int best = 0;
    for (int c = 1; c < classes; c++)
        best = probabilities[c] > probabilities[best] ? c : best;
    return best;
}

static bool counts(const answers *given, int picture) {
    return !given->left_out || !given->left_out[picture];
}

double *answers_weights(const answers *given, bool balanced) {
    int *sizes = allocate(given->classes, sizeof *sizes), total = 0, present = 0;
    for (int i = 0; i < given->count; i++)
        if (counts(given, i)) {
            present += sizes[given->labels[i]]++ == 0;
            total++;
        }
    double *weights = allocate(given->count, sizeof *weights);
    for (int i = 0; i < given->count; i++)
        if (counts(given, i))
            weights[i] = 1 / (balanced ? (double)present * sizes[given->labels[i]] : total);
    free(sizes);
    return weights;
}

typedef struct {
    uint32_t group;
    int label, picture;
} member;

static int by_group_and_label(const void *first, const void *second) {
    const member *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->label - b->label;
}

/* The pictures that count, in that order. */
static member *members_of(const answers *given, int *count) {
    member *members = allocate(given->count, sizeof *members);
    *count = 0;
    for (int i = 0; i < given->count; i++)
        if (counts(given, i))
            members[(*count)++] =
                (member){given->groups ? given->groups[i] : (uint32_t)i, given->labels[i], i};
    qsort(members, *count, sizeof *members, by_group_and_label);
    return members;
}

typedef struct {
    double open, sum, squares; /* the current group's weight; the sums over the closed groups */
} group_weights;

static void close_group(group_weights *seen) {
    *seen = (group_weights){0, seen->sum + seen->open, seen->squares + seen->open * seen->open};
}

static double effective_size(group_weights seen) {
    return seen.squares > 0 ? seen.sum * seen.sum / seen.squares : 0;
}

double answers_effective_count(const answers *given, const double *weights, double *of_class) {
    int count;
    member *members = members_of(given, &count);
    group_weights all = {}, *classes = allocate(given->classes, sizeof *classes);
    for (const member *each = members; each < members + count; each++) {
        all.open += weights[each->picture];
        classes[each->label].open += weights[each->picture];
        const bool ends_group = each + 1 == members + count || each[1].group != each->group;
        if (ends_group)
            close_group(&all);
        if (ends_group || each[1].label != each->label)
            close_group(&classes[each->label]);
    }
    for (int c = 0; of_class && c < given->classes; c++)
        of_class[c] = effective_size(classes[c]);
    free(classes);
    free(members);
    return effective_size(all);
}

int answers_group_count(const answers *given) {
    int count, groups = 0;
    member *members = members_of(given, &count);
    for (int i = 0; i < count; i++)
        groups += i == 0 || members[i].group != members[i - 1].group;
    free(members);
    return groups;
}
