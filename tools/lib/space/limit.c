/* Sizes of networks, and drawing genomes within a limit on them. */
#include <inttypes.h>

#include "base/error.h"
#include "base/random.h"
#include "space/calls.h"

constexpr int DRAWS_BEFORE_SHRINKING = 20;

network_size genome_size(const search_space *space, const genome *genes) {
    if (!space_calls_of(space)->network)
        return space->listed_sizes ? space->listed_sizes[genome_rank(space, genes)]
                                   : (network_size){0};
    network_plan plan = genome_plan(space, genes);
    return (network_size){plan_parameters(&plan), plan_flops(&plan)};
}

bool size_within(network_size size, network_size limit) {
    return (!limit.parameters || size.parameters <= limit.parameters) &&
           (!limit.flops || size.flops <= limit.flops);
}

bool genome_fits(const search_space *space, const genome *genes) {
    return (!space->limit.parameters && !space->limit.flops) ||
           size_within(genome_size(space, genes), space->limit);
}

static bool find_smallest(search_space *space, network_size limit) {
    network_size least = {INT64_MAX, INT64_MAX};
    int64_t least_within = INT64_MAX;
    genome genes;
    for (size_t index = 0; space_calls_of(space)->small_genome(space, index, &genes); index++) {
        network_size size = genome_size(space, &genes);
        least.parameters = size.parameters < least.parameters ? size.parameters : least.parameters;
        least.flops = size.flops < least.flops ? size.flops : least.flops;
        if (size_within(size, limit) && size.parameters < least_within) {
            least_within = size.parameters;
            space->smallest = genes;
        }
    }
    if (limit.parameters && least.parameters > limit.parameters)
        return fail("no network meets MAX_PARAMETERS=%" PRId64 "; the smallest has %" PRId64
                    " parameters",
                    limit.parameters, least.parameters);
    if (limit.flops && least.flops > limit.flops)
        return fail("no network meets MAX_FLOPS=%" PRId64 "; the smallest takes %" PRId64 " FLOPs",
                    limit.flops, least.flops);
    return least_within < INT64_MAX ||
           fail("no network meets both MAX_PARAMETERS and MAX_FLOPS; the least of each is %" PRId64
                " and %" PRId64,
                least.parameters, least.flops);
}

bool space_limit(search_space *space, network_size limit) {
    network_size known = genome_size(space, &(genome){0});
    if (limit.parameters && !known.parameters)
        return fail(
            "MAX_PARAMETERS needs networks, or a table with a `parameters` column of whole counts");
    if (limit.flops && !known.flops)
        return fail("MAX_FLOPS needs networks, or a table with a `flops` column of whole counts");
    if (!limit.flops) /* a space may have a limit of its own */
        limit.flops = space->limit.flops;
    if ((limit.parameters || limit.flops) && !find_smallest(space, limit))
        return false;
    space->limit = limit;
    return true;
}

void genome_shrink(const search_space *space, genome *genes, gsl_rng *rng) {
    while (!genome_fits(space, genes)) {
        int gene = random_below(rng, space->length);
        while (genes->genes[gene] == space->smallest.genes[gene])
            gene = random_below(rng, space->length);
        genes->genes[gene] = space->smallest.genes[gene];
    }
}

genome genome_random(const search_space *space, gsl_rng *rng) {
    genome genes = {0};
    for (int draw = 0; draw < DRAWS_BEFORE_SHRINKING; draw++) {
        for (int gene = 0; gene < space->length; gene++)
            genes.genes[gene] = (uint8_t)random_below(rng, space->choices[gene]);
        if (genome_fits(space, &genes))
            return genes;
    }
    genome_shrink(space, &genes, rng);
    return genes;
}
