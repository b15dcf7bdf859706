/* A search on a fitness table within one process, by the very code that a Make run calls. */
#pragma once

#include "search/search.h"
#include "search/table.h"

typedef struct {
    size_t rank;    /* of the genome */
    double fitness; /* as the search saw it */
} look_up;

/* Fills `looks` with the different genomes that the search tries, in order, and returns their
 * number: `trainings`, or fewer if it stops finding new ones. -1 on settings that cannot work.
 * A look-up has normal noise of deviation `noise`, which is fixed for a seed and genome, as a
 * stored training is. */
[[nodiscard]] int replay_search(const fitness_table *table, const search_settings *settings,
                                double noise, int trainings, look_up *looks);
