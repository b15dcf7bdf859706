/* The CPU time of one guided step, as a Make run pays it: read the state, propose a flock, take its
 * fitnesses in, and write the state. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/trials.h"

constexpr int REPEATS = 10;
constexpr int LARGEST_FLOCK = 20;

static void step(search_state *search, gsl_rng *rng) {
    crow_move moves[LARGEST_FLOCK];
    double fitnesses[LARGEST_FLOCK];
    search_propose(search, moves);
    for (int index = 0; index < search->settings.flock; index++)
        fitnesses[index] =
            gsl_rng_uniform(rng) +
            genome_distance(search->settings.space, &moves[index].position, &(genome){0});
    search_absorb(search, moves, fitnesses);
}

static double milliseconds_a_step(const search_settings *settings, int trainings) {
    search_state search;
    gsl_rng *rng = random_stream(1, "bench", 0, 0);
    must(search_start(&search, settings, nullptr, 0));
    while (search.tried->count < trainings)
        step(&search, rng);
    cJSON *stored = search_to_json(&search);
    clock_t start = clock();
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        search_free(&search);
        must(search_from_json(&search, settings, stored));
        step(&search, rng);
        cJSON_Delete(search_to_json(&search));
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    cJSON_Delete(stored);
    search_free(&search);
    gsl_rng_free(rng);
    return 1000 * seconds / REPEATS;
}

int main(void) {
    const network_frame frame = {.input = {32, 32, 3}, .classes = 10, .dense = 1024};
    const char *names[] = {"GENES=5,5,5,5,5,5", "SPACE=paper", "SPACE=wide", "SPACE=wide, pareto"};
    search_space spaces[COUNT_OF(names)];
    must(space_of_choices(&spaces[0], (int[]){5, 5, 5, 5, 5, 5}, 6) &&
         space_of_networks(&spaces[1], SPACE_PAPER, (int[]){3, 4, 5}, 3, &frame) &&
         space_of_networks(&spaces[2], SPACE_WIDE, (int[]){3, 4, 5}, 3, &frame));
    spaces[3] = spaces[2];
    const search_method *guided = method_named("guided");
    const int flocks[] = {method_default_flock(guided), LARGEST_FLOCK};
    printf("%-20s %5s %12s %12s\n", "ms a step", "flock", "at 200", "at 2,000");
    for (int index = 0; index < COUNT_OF(names); index++)
        for (int size = 0; size < COUNT_OF(flocks); size++) {
            search_settings settings = {&spaces[index], guided, 1, flocks[size],
                                        .pareto = index == 3};
            printf("%-20s %5d %12.1f %12.1f\n", names[index], flocks[size],
                   milliseconds_a_step(&settings, 200), milliseconds_a_step(&settings, 2000));
        }
    return EXIT_SUCCESS;
}
