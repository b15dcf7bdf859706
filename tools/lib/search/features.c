#include "search/features.h"

#include <gsl/gsl_math.h>
#include <math.h>

/* Each likeness falls slowly, so that it carries a trend across the whole space. */
static const float TRAIT_DECAY = 0.5F, LEVEL_DECAY = 3;

/* `spread` is about the trait's standard deviation among random genomes. */
static void add_trait(features *of, double value, double spread) {
    of->traits[of->trait_count++] = (float)(value / spread);
}

/* Scales the traits from `first` on, so that together they add `share` to the squared distance. */
static void weigh_traits(features *of, int first, double share) {
    float scale = (float)sqrt(share / (2 * (of->trait_count - first)));
    for (int trait = first; trait < of->trait_count; trait++)
        of->traits[trait] *= scale;
}

/* How often each value occurs: in a table of cells, how many of each operation. */
static void add_value_counts(features *of, const search_space *space) {
    float step = 1 / sqrtf(2 * (float)space->length);
    for (int gene = 0; gene < space->length; gene++) {
        of->traits[of->canonical.genes[gene]] += step;
        if (space->choices[gene] > of->trait_count)
            of->trait_count = space->choices[gene];
    }
}

/* Its convolutions, edges, longest and shortest path and number of paths. Returns the longest. */
static int add_graph_traits(features *of, const stage_plan *stage) {
    int edges = 0, longest[MAX_STAGE_UNITS] = {0}, shortest[MAX_STAGE_UNITS] = {0};
    int paths[MAX_STAGE_UNITS] = {1}, last = stage->unit_count - 1;
    for (int unit = 1; unit <= last; unit++) {
        shortest[unit] = MAX_STAGE_UNITS;
        for (int source = 0; source < unit; source++) {
            if (!(stage->sources[unit] >> source & 1))
                continue;
            edges++;
            paths[unit] += paths[source];
            longest[unit] = GSL_MAX(longest[unit], longest[source] + 1);
            shortest[unit] = GSL_MIN(shortest[unit], shortest[source] + 1);
        }
    }
    add_trait(of, stage->unit_count, 1.2);
    add_trait(of, edges, 2);
    add_trait(of, longest[last], 1);
    add_trait(of, shortest[last], 1);
    add_trait(of, log2(paths[last]), 0.7);
    return longest[last];
}

static void add_wide_traits(features *of, const network_plan *plan) {
    for (int index = 0; index < plan->stage_count; index++) {
        const stage_plan *stage = &plan->stages[index];
        add_trait(of, log2(stage->width), 0.7);
        add_trait(of, stage->pooled & 1, 0.7);
    }
    add_trait(of, plan->dense == 0, 0.4);
    add_trait(of, log2(plan->rate_factor), 0.5);
    add_trait(of, log2((double)plan_parameters(plan)), 1);
    add_trait(of, log2((double)plan_flops(plan)), 0.5);
}

static void add_network_traits(features *of, const search_space *space) {
    network_plan plan = genome_plan(space, &of->canonical);
    int depth = 0;
    for (int stage = 0; stage < plan.stage_count; stage++)
        depth += add_graph_traits(of, &plan.stages[stage]);
    add_trait(of, depth, 1);
    weigh_traits(of, 0, space->kind == SPACE_WIDE ? 0.4 : 1);
    if (space->kind == SPACE_WIDE) {
        int first = of->trait_count;
        add_wide_traits(of, &plan);
        weigh_traits(of, first, 0.6);
    }
}

features features_of(const search_space *space, const genome *canonical) {
    features of = {.canonical = *canonical};
    if (space->kind == SPACE_PLAIN)
        add_value_counts(&of, space);
    else
        add_network_traits(&of, space);
    return of;
}

likeness features_likeness(const search_space *space, const features *a, const features *b) {
    float squared = 0;
    for (int trait = 0; trait < a->trait_count; trait++)
        squared += (a->traits[trait] - b->traits[trait]) * (a->traits[trait] - b->traits[trait]);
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
