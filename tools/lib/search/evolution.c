/* Regularized evolution (Real et al., 2019): the best of a sample has a child that differs in one
 * gene, and the oldest of the population dies. */
#include <string.h>

#include "base/random.h"
#include "search/flight.h"
#include "search/method.h"

constexpr int SAMPLE_SIZE = 5;

static genome child_of_sample(const search_state *search, gsl_rng *rng) {
    const trial *parent = nullptr;
    for (int draw = 0; draw < SAMPLE_SIZE; draw++) {
        const trial *rival = &search->population[random_below(rng, search->population_count)];
        if (!parent || rival->fitness > parent->fitness)
            parent = rival;
    }
    genome child = parent->genes;
    crow_fly(search->settings.space, &child, &parent->genes, 1, rng);
    return child;
}

static void propose(const search_state *search, crow_move *moves) {
    for (int index = 0; index < search->settings.flock; index++) {
        gsl_rng *rng = crow_stream(search, "evolution", index);
        moves[index] = search->population_count < POPULATION_SIZE
                           ? move_to(genome_random(search->settings.space, rng), MOVE_RANDOM)
                           : move_to(child_of_sample(search, rng), MOVE_OFFSPRING);
        gsl_rng_free(rng);
    }
}

static void remember(search_state *search) {
    for (int index = 0; index < search->settings.flock; index++) {
        if (search->population_count == POPULATION_SIZE)
            memmove(search->population, search->population + 1,
                    (size_t)--search->population_count * sizeof *search->population);
        search->population[search->population_count++] = search->crows[index].position;
    }
}

const search_method METHOD_EVOLUTION = {
    .name = "evolution", .default_flock = SMALL_FLOCK, .propose = propose, .remember = remember};
