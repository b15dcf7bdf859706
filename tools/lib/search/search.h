/* A search, whatever its method. It does no I/O, and its moves follow from its state alone:
 *
 *     search_start or search_from_json -> search_propose -> (evaluate) -> search_absorb -> ...
 *
 * In each iteration every crow makes one move. Iteration 0 is the initial flock, which is the same
 * for all methods at one seed. */
#pragma once

#include <cjson/cJSON.h>

#include <math.h>

#include "space/space.h"

/* The fitness of a candidate that failed, and of a memory that holds nothing better. */
constexpr double FITNESS_FAILED = -INFINITY;

typedef struct search_method search_method;

/* Fails, listing the names, where there is no such method. */
[[nodiscard]] const search_method *method_named(const char *name);

/* From 0; the one after the last is nullptr, and ends the list. */
const search_method *method_at(int index);

const char *method_name(const search_method *method);

/* FLOCK's default: 20 for the paper's methods, fewer for those that learn from every training. */
int method_default_flock(const search_method *method);

typedef struct {
    const search_space *space; /* must outlive the search */
    const search_method *method;
    uint64_t seed;
    int flock;
    bool pareto;           /* search for the front of error against parameters */
    double mutation_rate;  /* the genetic algorithm's qM; 0 is one gene in a genome */
    double crossover_rate; /* its qC; 0 is the paper's 0.2 for CIFAR */
} search_settings;

typedef enum {
    MOVE_START,     /* to its place in the initial flock */
    MOVE_FLIGHT,    /* after a target */
    MOVE_AWARE,     /* to a random genome, as the target noticed */
    MOVE_OFFSPRING, /* bred or mutated from others */
    MOVE_RANDOM,
} move_kind;

/* A number that does not apply to the move is -1. */
typedef struct {
    genome position;
    move_kind kind;
    int target;        /* the crow followed */
    int distance;      /* from the old position to the target's memory */
    int range;         /* the flight length was drawn from 0 to range - 1 */
    int flight_length; /* in genes */
} crow_move;

typedef struct {
    genome genes;
    double fitness;
} trial;

typedef struct {
    trial position;
    trial memory; /* the best place it has been */
} crow;

typedef struct {
    search_settings settings;
    int iteration; /* the one that `search_propose` gives; those before it are absorbed */
    crow *crows;
    struct trial_log *tried; /* each different network, for the methods that look back */
    trial *population;       /* a method's own, oldest first */
    int population_count;
} search_state;

/* A search before iteration 0. The first crows start at `starts` (FROM=), which may be nullptr,
 * shrunk to the space's limit. Fails where the method cannot work with these settings. */
[[nodiscard]] bool search_start(search_state *search, const search_settings *settings,
                                const genome *starts, int start_count);

/* Fills one move for each crow. All are within the space's limit; several may be one network. */
void search_propose(const search_state *search, crow_move *moves);

/* Ends the iteration with each crow's position and its fitness, where higher is better. Only the
 * `position` of a move is read. */
void search_absorb(search_state *search, const crow_move *moves, const double *fitnesses);

/* The state without its settings. */
cJSON *search_to_json(const search_state *search);
[[nodiscard]] bool search_from_json(search_state *search, const search_settings *settings,
                                    const cJSON *json);

void search_free(search_state *search);
