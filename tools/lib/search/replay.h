/* A search on a fitness table within one process, by the very code that a Make run calls. */
#pragma once

#include "search/search.h"
#include "search/table.h"

/* Fills `ranks` with the different genomes that the search looks up, in order, and returns their
 * number: `trainings`, or fewer if the search stops finding new ones. -1 on bad settings. */
int replay_search(const fitness_table *table, const search_settings *settings, double noise,
                  int trainings, size_t *ranks);

/* What a look-up gives: the accuracy plus normal noise of deviation `noise`, which is the same for
 * one seed and genome, as a stored training is. */
double replay_fitness(const fitness_table *table, size_t rank, uint64_t seed, double noise);

/* After each look-up: the table's best accuracy less the true accuracy of the genome that looks
 * best. A search that stopped at `count` keeps its last regret up to `trainings`. */
void replay_regrets(const fitness_table *table, const size_t *ranks, int count, uint64_t seed,
                    double noise, int trainings, double *regrets);

/* The hypervolume of the genomes' front, as a share of the whole table's. The reference point is
 * the table's lowest accuracy and its most parameters; `logarithmic` takes their logarithm. */
double replay_hypervolume(const fitness_table *table, const size_t *ranks, int count,
                          bool logarithmic);
