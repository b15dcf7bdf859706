#include "run/stopping.h"

#include <string.h>

#include "budget/pace.h"

enum {
    MOST_IDLE_ITERATIONS = 100,
    FAILURES_TO_GIVE_UP = 8,
    ITERATIONS_TO_JUDGE = 3,
    NETWORKS_TO_JUDGE = 20,
};

/* Guessing scores the commonest class's share, give or take the validation split's own noise. */
static bool stays_at_chance(const run_context *run, const search_history *history) {
    if (!run_trains(run) || history->iterations < ITERATIONS_TO_JUDGE ||
        history->all.trainings < NETWORKS_TO_JUDGE)
        return false;
    const double chance = field_number(run->data, "chance");
    const double noise = sqrt(chance * (1 - chance) / field_number(run->data, "validation"));
    if (row_fitness(history->all.best) > chance + 3 * noise)
        return false;
    double sum = 0;
    for (int i = 0; i < history->all.trainings; i++)
        sum += fmax(0, row_fitness(history->networks[i]));
    return sum / (history->all.trainings - history->failures) <= chance + noise;
}

/* A limit that is not set is NaN, and so is never reached. */
static const char *limit_reached(const run_context *run, const search_history *history) {
    if (history->all.trainings >= run_number(run, "TRAININGS"))
        return "trainings";
    if (history->iterations > run_number(run, "ITERATIONS"))
        return "iterations";
    if (run_has(run, "TIME") && history->iterations > 0 &&
        history->planned_seconds * (1 + 0.5 / history->iterations) >= pace_search_seconds(run))
        return "time";
    if (!run_has(run, "ITERATIONS") && history->idle_iterations >= MOST_IDLE_ITERATIONS)
        return "exhausted";
    return nullptr;
}

const char *stop_reason(const run_context *run, const search_history *history) {
    const char *limit = limit_reached(run, history);
    if (!history->all.best)
        return limit || history->failures >= FAILURES_TO_GIVE_UP ? "failed" : nullptr;
    return limit ? limit : stays_at_chance(run, history) ? "chance" : nullptr;
}

const char *stop_explanation(const char *reason) {
    if (strcmp(reason, "chance") == 0)
        return "the search stops early: no candidate does better than chance. Check the labels, or "
               "train candidates for longer with EPOCHS and SUBSET";
    if (strcmp(reason, "exhausted") == 0)
        return "the search stops early: it no longer meets new networks";
    return nullptr;
}
