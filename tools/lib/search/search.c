#include "search/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/method.h"

static const search_method *const METHODS[] = {
    &METHOD_GA,     &METHOD_BCSA,      &METHOD_BCSA_TS, &METHOD_BCSA_DFL, &METHOD_GUIDED,
    &METHOD_RANDOM, &METHOD_EVOLUTION, &METHOD_LOCAL,   nullptr,
};

const search_method *method_at(int index) {
    return METHODS[index];
}

const search_method *method_named(const char *name) {
    for (int index = 0; METHODS[index]; index++)
        if (strcmp(METHODS[index]->name, name) == 0)
            return METHODS[index];
    fail("there is no method '%s'; choose from", name);
    for (int index = 0; METHODS[index]; index++)
        fail("%s%s %s", failure(), index ? "," : "", METHODS[index]->name);
    return nullptr;
}

const char *method_name(const search_method *method) {
    return method->name;
}

int method_default_flock(const search_method *method) {
    return method->default_flock;
}

gsl_rng *crow_stream(const search_state *search, const char *purpose, int crow_index) {
    return random_stream(search->settings.seed, purpose, search->iteration, crow_index);
}

static bool settings_check(const search_settings *settings) {
    const search_method *method = settings->method;
    int fewest = method->follows_others ? 2 : 1;
    if (settings->flock < fewest || settings->flock > MAX_FLOCK)
        return fail("FLOCK must be from %d to %d for %s", fewest, MAX_FLOCK, method->name);
    if (settings->pareto && !method->serves_pareto)
        return fail("%s seeks accuracy alone; for OBJECTIVE=pareto use METHOD=guided",
                    method->name);
    if (settings->pareto && !genome_size(settings->space, &(genome){0}).parameters)
        return fail("OBJECTIVE=pareto needs networks, or a table with a `parameters` column of "
                    "whole counts");
    return true;
}

bool search_start(search_state *search, const search_settings *settings, const genome *starts,
                  int start_count) {
    *search = (search_state){.settings = *settings};
    if (!settings_check(settings))
        return false;
    search->crows = allocate(settings->flock, sizeof *search->crows);
    search->tried = allocate(1, sizeof *search->tried);
    search->population = allocate(POPULATION_SIZE, sizeof *search->population);
    for (int index = 0; index < settings->flock; index++) {
        gsl_rng *rng = crow_stream(search, "start", index);
        genome genes = index < start_count ? starts[index] : genome_random(settings->space, rng);
        genome_shrink(settings->space, &genes, rng);
        search->crows[index] = (crow){{genes, FITNESS_FAILED}, {genes, FITNESS_FAILED}};
        gsl_rng_free(rng);
    }
    return true;
}

void search_propose(const search_state *search, crow_move *moves) {
    const search_settings *settings = &search->settings;
    if (search->iteration > 0)
        settings->method->propose(search, moves);
    for (int index = 0; index < settings->flock; index++) {
        if (search->iteration == 0)
            moves[index] = move_to(search->crows[index].position.genes, MOVE_START);
        if (!genome_fits(settings->space, &moves[index].position)) {
            gsl_rng *rng = crow_stream(search, "shrink", index);
            genome_shrink(settings->space, &moves[index].position, rng);
            gsl_rng_free(rng);
        }
    }
}

void search_absorb(search_state *search, const crow_move *moves, const double *fitnesses) {
    const search_settings *settings = &search->settings;
    for (int index = 0; index < settings->flock; index++) {
        crow *bird = &search->crows[index];
        double fitness = isfinite(fitnesses[index]) ? fitnesses[index] : FITNESS_FAILED;
        bird->position = (trial){moves[index].position, fitness};
        if (fitness > bird->memory.fitness)
            bird->memory = bird->position;
    }
    if (settings->method->remember)
        settings->method->remember(search);
    for (int index = 0; settings->method->looks_back && index < settings->flock; index++) {
        const trial *position = &search->crows[index].position;
        genome canonical = genome_canonical(settings->space, &position->genes);
        trials_add(search->tried, &canonical, position->fitness);
    }
    search->iteration++;
}

void search_free(search_state *search) {
    if (search->tried)
        trials_free(search->tried);
    free(search->tried);
    free(search->crows);
    free(search->population);
    *search = (search_state){0};
}
