/* What a method provides, and the moves that methods share. */
#pragma once

#include "search/search.h"
#include "search/trials.h"

constexpr int PAPER_FLOCK = 20;
constexpr int SMALL_FLOCK = 4;
constexpr int POPULATION_SIZE = 20;

struct search_method {
    const char *name;
    int default_flock;
    bool follows_others; /* needs a second crow */
    bool looks_back;     /* reads `tried` */
    bool serves_pareto;

    /* Iteration 1 and on. A move past the space's limit is shrunk afterwards. */
    void (*propose)(const search_state *search, crow_move *moves);

    /* Updates `population`, of at most POPULATION_SIZE, when the crows have their new positions and
     * `tried` does not yet hold them. May be nullptr. */
    void (*remember)(search_state *search);
};

extern const search_method METHOD_GA, METHOD_BCSA, METHOD_BCSA_TS, METHOD_BCSA_DFL, METHOD_GUIDED,
    METHOD_RANDOM, METHOD_EVOLUTION, METHOD_LOCAL;

/* One crow's stream in this iteration. Release it with gsl_rng_free. */
gsl_rng *crow_stream(const search_state *search, const char *purpose, int crow_index);

/* A move that is no flight. */
static inline crow_move move_to(genome position, move_kind kind) {
    return (crow_move){position, kind, -1, -1, -1, -1};
}
