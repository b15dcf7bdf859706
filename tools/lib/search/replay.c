#include "search/replay.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/trials.h"

constexpr int MOST_IDLE_ITERATIONS = 100;

static look_up look(const fitness_table *table, const genome *genes, uint64_t seed, double noise) {
    size_t rank = genome_rank(&table->space, genes);
    look_up result = {rank, table->accuracies[rank]};
    if (noise > 0) {
        gsl_rng *rng = random_stream(seed, "look-up", rank, 0);
        result.fitness += gsl_ran_gaussian(rng, noise);
        gsl_rng_free(rng);
    }
    return result;
}

int replay_search(const fitness_table *table, const search_settings *settings, double noise,
                  int trainings, look_up *looks) {
    search_state search;
    if (!search_start(&search, settings, nullptr, 0))
        return -1;
    crow_move *moves = allocate(settings->flock, sizeof *moves);
    double *fitnesses = allocate(settings->flock, sizeof *fitnesses);
    trial_log seen = {0};
    int count = 0;
    for (int idle = 0; count < trainings && idle < MOST_IDLE_ITERATIONS; idle++) {
        search_propose(&search, moves);
        for (int index = 0; index < settings->flock; index++) {
            look_up result = look(table, &moves[index].position, settings->seed, noise);
            fitnesses[index] = result.fitness;
            if (count < trainings && trials_add(&seen, &moves[index].position, result.fitness)) {
                looks[count++] = result;
                idle = 0;
            }
        }
        search_absorb(&search, moves, fitnesses);
    }
    trials_free(&seen);
    free(fitnesses);
    free(moves);
    search_free(&search);
    return count;
}
