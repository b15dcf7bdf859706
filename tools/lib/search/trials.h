/* A set of different networks with their fitnesses, in the order in which they came. */
#pragma once

#include "search/search.h"

/* All zeros is an empty log. */
typedef struct trial_log {
    trial *trials; /* with canonical genomes */
    int count;
    int *slots; /* a hash table of places in `trials`, plus one */
    size_t slot_count;
} trial_log;

bool trials_hold(const trial_log *log, const genome *canonical);

/* Returns false, and keeps the first fitness, where the network is there already. */
bool trials_add(trial_log *log, const genome *canonical, double fitness);

void trials_free(trial_log *log);
