#include "search/replay.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/pareto.h"

enum { MOST_IDLE_MOVES = 20000 };

double replay_fitness(const fitness_table *table, size_t rank, uint64_t seed, double noise) {
    if (noise == 0)
        return table->accuracies[rank];
    gsl_rng *rng = random_stream(seed, "look-up", rank, 0);
    double fitness = table->accuracies[rank] + gsl_ran_gaussian(rng, noise);
    gsl_rng_free(rng);
    return fitness;
}

int replay_search(const fitness_table *table, const search_settings *settings, double noise,
                  int trainings, size_t *ranks) {
    search_state search;
    if (!search_start(&search, settings, NULL, 0))
        return -1;
    crow_move *moves = allocate(settings->flock, sizeof *moves);
    double *fitnesses = allocate(settings->flock, sizeof *fitnesses);
    bool *seen = allocate(table->count, sizeof *seen);
    int count = 0;
    for (int idle = 0;
         count < trainings && (size_t)count < table->count && idle < MOST_IDLE_MOVES;) {
        search_propose(&search, moves);
        for (int index = 0; index < settings->flock; index++) {
            size_t rank = genome_rank(settings->space, &moves[index].position);
            fitnesses[index] = replay_fitness(table, rank, settings->seed, noise);
            idle = seen[rank] ? idle + 1 : 0;
            if (!seen[rank] && count < trainings)
                ranks[count++] = rank;
            seen[rank] = true;
        }
        search_absorb(&search, moves, fitnesses);
    }
    free(seen);
    free(fitnesses);
    free(moves);
    search_free(&search);
    return count;
}

void replay_regrets(const fitness_table *table, const size_t *ranks, int count, uint64_t seed,
                    double noise, int trainings, double *regrets) {
    double best = gsl_stats_max(table->accuracies, 1, table->count);
    double highest_seen = FITNESS_FAILED, regret = NAN;
    for (int index = 0; index < trainings; index++) {
        double seen = index < count ? replay_fitness(table, ranks[index], seed, noise) : NAN;
        if (seen > highest_seen) {
            highest_seen = seen;
            regret = best - table->accuracies[ranks[index]];
        }
        regrets[index] = regret;
    }
}

/* Of the genomes at `ranks`; of the first `count` in the table where that is NULL. */
static double hypervolume(const fitness_table *table, const size_t *ranks, int count,
                          bool logarithmic) {
    double most = 0, lowest = gsl_stats_min(table->accuracies, 1, table->count);
    for (size_t rank = 0; rank < table->count; rank++)
        most = fmax(most, (double)table->sizes[rank].parameters);
    pareto_point *points = allocate(count, sizeof *points);
    for (int index = 0; index < count; index++) {
        size_t rank = ranks ? ranks[index] : (size_t)index;
        double size = (double)table->sizes[rank].parameters;
        points[index] =
            (pareto_point){table->accuracies[rank], logarithmic ? log(size) : size, index};
    }
    double area = pareto_hypervolume(points, pareto_front(points, count), lowest,
                                     logarithmic ? log(most) : most);
    free(points);
    return area;
}

double replay_hypervolume(const fitness_table *table, const size_t *ranks, int count,
                          bool logarithmic) {
    return hypervolume(table, ranks, count, logarithmic) /
           hypervolume(table, NULL, (int)table->count, logarithmic);
}
