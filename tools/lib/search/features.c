#include "search/features.h"

#include <math.h>

/* Each likeness falls slowly, so that it carries a trend across the whole space. */
static const float TRAIT_DECAY = 0.5F, LEVEL_DECAY = 3;

features features_of(const search_space *space, const genome *canonical) {
    return (features){*canonical, genome_traits(space, canonical)};
}

likeness features_likeness(const search_space *space, const features *a, const features *b) {
    float squared = 0;
    for (int trait = 0; trait < a->traits.count; trait++) {
        const float difference = a->traits.values[trait] - b->traits.values[trait];
        squared += difference * difference;
    }
    float differing = 0, apart = 0, length = (float)space->length;
    for (int gene = 0; gene < space->length; gene++) {
        int difference = a->canonical.genes[gene] - b->canonical.genes[gene];
        float share = (float)difference / (float)space->choices[gene];
        differing += difference != 0;
        apart += share * share;
    }
    return (likeness){expf(-differing / length), expf(-LEVEL_DECAY * apart / length),
                      expf(-TRAIT_DECAY * squared)};
}
