/* Each round sorts all landmarks into the leaves of a few random trees, so that similar patterns
 * tend to share a leaf, and notes each landmark's nearest there. A picture is then laid over the
 * few others that its landmarks point to most. Later rounds pass over what is already connected,
 * which lets a cluster of near twins find its more distant copies. */
#include "data/lookalikes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/likeness.h"
#include "data/sets.h"

constexpr int ROUNDS = 3;
constexpr int TREES = 3;
constexpr int LEAF_SIZE = 64;
constexpr int TRIALS = 4; /* of a picture in a round */

/* A landmark's number is its picture's times MAX_LANDMARKS, plus its place in the sketch. */
typedef struct {
    int8_t pattern[PATTERN_SIZE];
    int number, set;
} indexed_landmark;

typedef struct {
    int own, other; /* landmarks' numbers */
    float weight;   /* 0 where there is no match */
} match;

typedef struct {
    int other; /* a picture */
    float likeness;
} trial;

typedef struct {
    const collection *images;
    const int *chosen;
    int count, round;
    sketch *sketches;
    int *sets;               /* of each picture, as the round began */
    match (*nearest)[TREES]; /* of each landmark */
    trial (*trials)[TRIALS]; /* of each picture */
} search;

static void make_sketch(void *context, int picture) {
    search *state = context;
    sketch_make(collection_image(state->images, state->chosen[picture]), state->images->image,
                &state->sketches[picture]);
}

static int dot(const int16_t *a, const int16_t *b) {
    int sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < PATTERN_SIZE; i++)
        sum += a[i] * b[i];
    return sum;
}

static void widen(const int8_t *restrict pattern, int16_t *restrict wide) {
    for (int i = 0; i < PATTERN_SIZE; i++)
        wide[i] = (int16_t)pattern[i];
}

static void match_in_leaf(search *state, int tree, const indexed_landmark *leaf, int count) {
    int16_t patterns[LEAF_SIZE][PATTERN_SIZE];
    for (int i = 0; i < count; i++)
        widen(leaf[i].pattern, patterns[i]);
    for (int i = 0; i < count; i++) {
        int best = 0, nearest = i;
        for (int j = 0; j < count; j++) {
            const int product = leaf[i].set == leaf[j].set ? 0 : dot(patterns[i], patterns[j]);
            nearest = product > best ? j : nearest;
            best = product > best ? product : best;
        }
        const float distance = 1.03f - (float)best / (PATTERN_NORM * PATTERN_NORM);
        state->nearest[leaf[i].number][tree] =
            (match){leaf[i].number, leaf[nearest].number, best ? 1 / (distance * distance) : 0};
    }
}

/* Moves to the front those that are nearer to one random landmark than to another. */
static int divide(indexed_landmark *marks, int count, gsl_rng *rng) {
    int16_t normal[PATTERN_SIZE], pattern[PATTERN_SIZE];
    const int8_t *a = marks[random_below(rng, count)].pattern,
                 *b = marks[random_below(rng, count)].pattern;
    for (int i = 0; i < PATTERN_SIZE; i++)
        normal[i] = (int16_t)(a[i] - b[i]);
    int front = 0;
    for (int i = 0; i < count; i++) {
        const indexed_landmark held = marks[i];
        widen(held.pattern, pattern);
        marks[i] = marks[front];
        marks[front] = held;
        front += dot(normal, pattern) > 0;
    }
    /* Equal patterns have no side, and must not make the tree deep. */
    return front <= count / 32 || count - front <= count / 32 ? count / 2 : front;
}

static void descend(search *state, int tree, indexed_landmark *marks, int count, gsl_rng *rng) {
    if (count <= LEAF_SIZE) {
        match_in_leaf(state, tree, marks, count);
        return;
    }
    const int front = divide(marks, count, rng);
    descend(state, tree, marks, front, rng);
    descend(state, tree, marks + front, count - front, rng);
}

static void match_in_tree(void *context, int tree) {
    search *state = context;
    indexed_landmark *marks = allocate((size_t)state->count * MAX_LANDMARKS, sizeof *marks);
    int count = 0;
    for (int picture = 0; picture < state->count; picture++)
        for (int i = 0; i < state->sketches[picture].landmark_count; i++, count++) {
            marks[count] = (indexed_landmark){.number = picture * MAX_LANDMARKS + i,
                                              .set = state->sets[picture]};
            memcpy(marks[count].pattern, state->sketches[picture].landmarks[i].pattern,
                   PATTERN_SIZE);
        }
    gsl_rng *rng = random_stream(0, "copies", state->round, tree);
    descend(state, tree, marks, count, rng);
    gsl_rng_free(rng);
    free(marks);
}

/* Another picture, by the closest of the matches that point to it. */
typedef struct {
    match closest;
    float votes;
} candidate;

static int gather_candidates(const search *state, int picture, candidate *candidates) {
    int count = 0;
    for (int i = 0; i < state->sketches[picture].landmark_count; i++) {
        const match *matches = state->nearest[picture * MAX_LANDMARKS + i];
        for (int tree = 0; tree < TREES; tree++) {
            const match found = matches[tree];
            bool counts = found.weight > 0;
            for (int earlier = 0; earlier < tree; earlier++)
                counts &= matches[earlier].other != found.other;
            if (!counts)
                continue;
            int place = 0;
            while (place < count &&
                   candidates[place].closest.other / MAX_LANDMARKS != found.other / MAX_LANDMARKS)
                place++;
            if (place == count)
                candidates[count++] = (candidate){0};
            candidates[place].votes += found.weight;
            if (found.weight > candidates[place].closest.weight)
                candidates[place].closest = found;
        }
    }
    return count;
}

static void try_candidates(void *context, int picture) {
    search *state = context;
    candidate candidates[MAX_LANDMARKS * TREES];
    int count = gather_candidates(state, picture, candidates);
    trial *trials = memset(state->trials[picture], 0, sizeof *state->trials);
    for (int done = 0; count && done < TRIALS;) {
        int best = 0;
        for (int i = 1; i < count; i++)
            best = candidates[i].votes > candidates[best].votes ? i : best;
        const match by = candidates[best].closest;
        candidates[best] = candidates[--count];
        const int other = by.other / MAX_LANDMARKS;
        const sketch *a = &state->sketches[picture], *b = &state->sketches[other];
        trials[done++] = (trial){other, likeness_of(a, &a->landmarks[by.own % MAX_LANDMARKS], b,
                                                    &b->landmarks[by.other % MAX_LANDMARKS])};
    }
}

static void collect_round(search *state, float least, lookalike_list *found) {
    found->pairs = reallocate(found->pairs, found->count + (size_t)state->count * TRIALS,
                              sizeof *found->pairs);
    for (int picture = 0; picture < state->count; picture++)
        for (int i = 0; i < TRIALS; i++) {
            const trial tried = state->trials[picture][i];
            if (tried.likeness < least)
                continue;
            found->pairs[found->count++] =
                (lookalike){state->chosen[picture], state->chosen[tried.other], tried.likeness};
            sets_join(state->sets, picture, tried.other);
        }
    for (int picture = 0; picture < state->count; picture++)
        state->sets[picture] = set_of(state->sets, picture);
}

lookalike_list lookalikes_find(const collection *images, const int *chosen, int count,
                               float least) {
    search state = {.images = images,
                    .chosen = chosen,
                    .count = count,
                    .sketches = allocate(count, sizeof *state.sketches),
                    .sets = allocate(count, sizeof *state.sets),
                    .nearest = allocate((size_t)count * MAX_LANDMARKS, sizeof *state.nearest),
                    .trials = allocate(count, sizeof *state.trials)};
    for (int picture = 0; picture < count; picture++)
        state.sets[picture] = picture;
    on_all_cores(&state, make_sketch, count);
    lookalike_list found = {0};
    for (; state.round < ROUNDS; state.round++) {
        on_all_cores(&state, match_in_tree, TREES);
        on_all_cores(&state, try_candidates, count);
        collect_round(&state, least, &found);
    }
    free(state.trials);
    free(state.nearest);
    free(state.sets);
    free(state.sketches);
    return found;
}
