/* What the surrogate sees of a network, and how alike two networks look. */
#pragma once

#include "space/space.h"

typedef struct {
    genome canonical;
    trait_list traits;
} features;

/* Each is 1 for the same network and falls toward 0. */
typedef struct {
    float genes;  /* by the Hamming distance */
    float levels; /* by how far apart each gene's values are, as if they were amounts */
    float traits; /* by the traits, which do not care where in the genome a value stands */
} likeness;

features features_of(const search_space *space, const genome *canonical);

likeness features_likeness(const search_space *space, const features *a, const features *b);
