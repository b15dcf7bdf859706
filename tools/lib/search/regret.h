/* How far a search on a table is from the best answer, after each training. */
#pragma once

#include "search/replay.h"

typedef enum {
    REGRET_ACCURACY,  /* the table's best accuracy less the true one of what looks best */
    REGRET_FRONT,     /* the share of the table's hypervolume that the front found lacks */
    REGRET_LOG_FRONT, /* the same, with parameters on a logarithmic scale */
} regret_kind;

typedef struct {
    const fitness_table *table;
    regret_kind kind;
    double best;                     /* accuracy or hypervolume */
    double lowest_accuracy, largest; /* the hypervolume's reference point: the table's worst */
} yardstick;

/* Fails where a front is asked of a table without sizes, or with only one. */
[[nodiscard]] bool yardstick_make(yardstick *measure, const fitness_table *table, regret_kind kind);

/* Fills one regret, in points, for each of `count` look-ups. */
void regrets_of_run(const yardstick *measure, const look_up *looks, int count, double *regrets);
