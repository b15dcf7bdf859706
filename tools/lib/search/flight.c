#include "search/flight.h"

#include <math.h>

#include "base/random.h"

/* The paper gives no value for Eq. 6's k. This is the one in its authors' code. */
constexpr int RANGE_OFFSET = 9;
constexpr int SHORTEST_RANGE = 2;

int flight_range(int length, int distance) {
    int range = (int)lround(sqrt(fmax(0, length * distance - RANGE_OFFSET)));
    range = range > length ? length : range;
    return range < SHORTEST_RANGE ? SHORTEST_RANGE : range;
}

void gene_mutate(const search_space *space, genome *genes, int gene, gsl_rng *rng) {
    int choices = space->choices[gene];
    if (choices > 1)
        genes->genes[gene] =
            (uint8_t)((genes->genes[gene] + 1 + random_below(rng, choices - 1)) % choices);
}

static int draw_without_return(int *genes, int *count, gsl_rng *rng) {
    int place = random_below(rng, *count), gene = genes[place];
    genes[place] = genes[--*count];
    return gene;
}

void crow_fly(const search_space *space, genome *position, const genome *target, int length,
              gsl_rng *rng) {
    int differing[MAX_GENES], agreeing[MAX_GENES], differing_count = 0, agreeing_count = 0;
    for (int gene = 0; gene < space->length; gene++)
        if (position->genes[gene] != target->genes[gene])
            differing[differing_count++] = gene;
        else if (space->choices[gene] > 1)
            agreeing[agreeing_count++] = gene;
    for (; length > 0 && differing_count; length--) {
        int gene = draw_without_return(differing, &differing_count, rng);
        position->genes[gene] = target->genes[gene];
    }
    for (; length > 0 && agreeing_count; length--)
        gene_mutate(space, position, draw_without_return(agreeing, &agreeing_count, rng), rng);
}
