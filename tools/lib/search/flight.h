/* How a crow flies (the paper's Table 4 and Eq. 6), for genes with any number of choices. */
#pragma once

#include "space/space.h"

/* The dynamic range of flight lengths, in a genome of `length` genes. */
int flight_range(int length, int distance);

/* Changes exactly `length` genes of `position`, or all that can change: first differing ones to the
 * target's values, then agreeing ones to other values. */
void crow_fly(const search_space *space, genome *position, const genome *target, int length,
              gsl_rng *rng);

/* Gives the gene another of its values, if it has one. */
void gene_mutate(const search_space *space, genome *genes, int gene, gsl_rng *rng);
