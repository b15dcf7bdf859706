/* What guided search knows in one iteration: whom to follow, and what a new network promises. */
#pragma once

#include "search/method.h"
#include "search/pareto.h"
#include "search/surrogate.h"

typedef struct {
    const search_settings *settings;
    surrogate model;  /* its points are tried networks, the best first */
    int leader_count; /* so many of those are worth following */

    /* Of scores against the logarithm of size. Where size is no objective, all networks count as
     * equally large, and the front is the best score. */
    pareto_point *front;
    int front_count;
    double lowest_score, largest_size; /* the front's reference point */
} guide;

/* From the networks tried so far, of which there is at least one. */
void guide_open(guide *advice, const search_state *search);

/* The place of the most promising of `count` candidates, which from now on counts as pending. */
int guide_choose(guide *advice, const features *candidates, int count);

void guide_close(guide *advice);
