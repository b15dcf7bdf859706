/* Local search with first improvement: try the genomes one gene away in random order, go to the
 * first that is better, and start afresh where none is. The population is that one place. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/method.h"

/* The different networks next to the current place that are untried and within the limit. Release
 * the list with `free`. */
static genome *new_neighbours(const search_state *search, int *count) {
    const search_space *space = search->settings.space;
    genome *neighbours = nullptr;
    trial_log listed = {0};
    for (int gene = 0; search->population_count && gene < space->length; gene++) {
        neighbours =
            reallocate(neighbours, listed.count + space->choices[gene], sizeof *neighbours);
        for (int choice = 0; choice < space->choices[gene]; choice++) {
            genome neighbour = search->population[0].genes;
            neighbour.genes[gene] = (uint8_t)choice;
            genome canonical = genome_canonical(space, &neighbour);
            if (!trials_hold(search->tried, &canonical) && genome_fits(space, &neighbour) &&
                trials_add(&listed, &canonical, 0))
                neighbours[listed.count - 1] = neighbour;
        }
    }
    *count = listed.count;
    trials_free(&listed);
    return neighbours;
}

static void propose(const search_state *search, crow_move *moves) {
    int count;
    genome *neighbours = new_neighbours(search, &count);
    for (int index = 0; index < search->settings.flock; index++) {
        gsl_rng *rng = crow_stream(search, "local", index);
        if (count) {
            int drawn = random_below(rng, count);
            moves[index] = move_to(neighbours[drawn], MOVE_OFFSPRING);
            neighbours[drawn] = neighbours[--count];
        } else {
            moves[index] = move_to(genome_random(search->settings.space, rng), MOVE_RANDOM);
        }
        gsl_rng_free(rng);
    }
    free(neighbours);
}

static void remember(search_state *search) {
    int count;
    free(new_neighbours(search, &count));
    trial *place = &search->population[0];
    if (!count)
        *place = search->crows[0].position;
    search->population_count = 1;
    for (int index = 0; index < search->settings.flock; index++)
        if (search->crows[index].position.fitness > place->fitness)
            *place = search->crows[index].position;
}

const search_method METHOD_LOCAL = {.name = "local",
                                    .default_flock = SMALL_FLOCK,
                                    .looks_back = true,
                                    .propose = propose,
                                    .remember = remember};
