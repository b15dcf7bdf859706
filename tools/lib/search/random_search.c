/* Random search: the yardstick for every other method. */
#include "search/method.h"

static void propose(const search_state *search, crow_move *moves) {
    for (int index = 0; index < search->settings.flock; index++) {
        gsl_rng *rng = crow_stream(search, "random", index);
        moves[index] = move_to(genome_random(search->settings.space, rng), MOVE_RANDOM);
        gsl_rng_free(rng);
    }
}

const search_method METHOD_RANDOM = {
    .name = "random", .default_flock = PAPER_FLOCK, .serves_pareto = true, .propose = propose};
