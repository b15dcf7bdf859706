/* The paper's baseline: the genetic algorithm of Genetic CNN (Xie and Yuille, 2017). */
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/flight.h"
#include "search/method.h"

constexpr double PAIR_CROSSES = 0.2;
constexpr double INDIVIDUAL_MUTATES = 0.8;
constexpr double DEFAULT_CROSSOVER_RATE = 0.2;

/* Weights are the fitness above the generation's lowest. Where all are equal, so are the weights,
 * and a failed candidate has none unless all failed. */
static gsl_ran_discrete_t *roulette_wheel(const crow *crows, int count) {
    double lowest = INFINITY, highest = FITNESS_FAILED;
    for (int i = 0; i < count; i++)
        if (crows[i].position.fitness > FITNESS_FAILED) {
            lowest = fmin(lowest, crows[i].position.fitness);
            highest = fmax(highest, crows[i].position.fitness);
        }
    double *weights = allocate(count, sizeof *weights);
    for (int i = 0; i < count; i++) {
        double fitness = crows[i].position.fitness;
        if (fitness == highest)
            weights[i] = 1;
        else if (fitness > lowest)
            weights[i] = (fitness / 2 - lowest / 2) / (highest / 2 - lowest / 2); /* no overflow */
    }
    gsl_ran_discrete_t *wheel = gsl_ran_discrete_preproc(count, weights);
    free(weights);
    return wheel;
}

static void cross(const search_settings *settings, genome *first, genome *second, gsl_rng *rng) {
    const search_space *space = settings->space;
    double rate = settings->crossover_rate > 0 ? settings->crossover_rate : DEFAULT_CROSSOVER_RATE;
    bool swapped[MAX_STAGES] = {0};
    for (int stage = 0; stage < space->stage_count; stage++)
        swapped[stage] = gsl_rng_uniform(rng) < rate;
    genome kept = *first;
    for (int gene = 0; gene < space->length; gene++)
        if (swapped[space->stage_of[gene]]) {
            first->genes[gene] = second->genes[gene];
            second->genes[gene] = kept.genes[gene];
        }
}

static void mutate(const search_settings *settings, genome *genes, gsl_rng *rng) {
    const search_space *space = settings->space;
    double rate = settings->mutation_rate > 0 ? settings->mutation_rate : 1.0 / space->length;
    for (int gene = 0; gene < space->length; gene++)
        if (gsl_rng_uniform(rng) < rate)
            gene_mutate(space, genes, gene, rng);
}

static void propose(const search_state *search, crow_move *moves) {
    const search_settings *settings = &search->settings;
    gsl_ran_discrete_t *wheel = roulette_wheel(search->crows, settings->flock);
    for (int first = 0; first < settings->flock; first += 2) {
        gsl_rng *rng = crow_stream(search, "breeding", first);
        int end = first + 1 < settings->flock ? first + 2 : first + 1;
        for (int child = first; child < end; child++) {
            const crow *parent = &search->crows[gsl_ran_discrete(rng, wheel)];
            moves[child] = move_to(parent->position.genes, MOVE_OFFSPRING);
        }
        if (end == first + 2 && gsl_rng_uniform(rng) < PAIR_CROSSES)
            cross(settings, &moves[first].position, &moves[first + 1].position, rng);
        else
            for (int child = first; child < end; child++)
                if (gsl_rng_uniform(rng) < INDIVIDUAL_MUTATES)
                    mutate(settings, &moves[child].position, rng);
        gsl_rng_free(rng);
    }
    gsl_ran_discrete_free(wheel);
}

const search_method METHOD_GA = {.name = "ga", .default_flock = PAPER_FLOCK, .propose = propose};
