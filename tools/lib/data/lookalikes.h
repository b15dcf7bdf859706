/* Pairs of pictures that look alike, found without comparing each with each. */
#pragma once

#include "data/collection.h"

typedef struct {
    int a, b; /* samples */
    float likeness;
} lookalike;

typedef struct {
    lookalike *pairs;
    size_t count;
} lookalike_list;

/* Pairs among the `count` samples in `chosen` with a likeness of at least `least`: not all of them,
 * but enough to connect each set of copies. The time grows as n log n, and the result is the same
 * on any number of cores. The caller frees `pairs`. */
lookalike_list lookalikes_find(const collection *images, const int *chosen, int count, float least);
