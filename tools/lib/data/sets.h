/* Disjoint sets of indices. `parents[i]` starts as i, and a set goes by its lowest member. */
#pragma once

static inline int set_of(int *parents, int index) {
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static inline void sets_join(int *parents, int a, int b) {
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
