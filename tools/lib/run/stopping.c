#include "run/stopping.h"

#include "budget/estimate.h"

constexpr int MOST_IDLE_ITERATIONS = 100;
constexpr int FAILURES_TO_GIVE_UP = 8;
constexpr int ITERATIONS_TO_JUDGE = 3;
constexpr int NETWORKS_TO_JUDGE = 20;

const char *const STOP_NAMES[] = {
    [STOP_ITERATIONS] = "iterations", [STOP_TRAININGS] = "trainings", [STOP_TIME] = "time",
    [STOP_EXHAUSTED] = "exhausted",   [STOP_CHANCE] = "chance",       [STOP_FAILED] = "failed"};

/* Guessing scores the commonest class's share, give or take the validation split's own noise. */
static bool stays_at_chance(const run_context *run, const search_history *history) {
    if (!run_trains(run) || history->iterations < ITERATIONS_TO_JUDGE ||
        history->all.trainings < NETWORKS_TO_JUDGE)
        return false;
    const double chance = run->setting.data.chance;
    const double noise = sqrt(chance * (1 - chance) / run->setting.data.validation_trials);
    if (row_fitness(history_best(history, &history->all)) > chance + 3 * noise)
        return false;
    double sum = 0;
    for (int i = 0; i < history->all.trainings; i++)
        sum += fmax(0, row_fitness(history_network(history, i)));
    return sum / (history->all.trainings - history->failures) <= chance + noise;
}

static stop_cause limit_reached(const run_context *run, const search_history *history) {
    const run_settings *settings = &run->setting;
    if (history->all.trainings >= settings->trainings)
        return STOP_TRAININGS;
    if (history->iterations > settings->iterations)
        return STOP_ITERATIONS;
    /* Another iteration is due while at least half of it would fit. */
    if (!isnan(settings->time) && history->iterations > 0 &&
        history->planned_seconds * (1 + 0.5 / history->iterations) >= budget_search_seconds(run))
        return STOP_TIME;
    if (settings->iterations == UNSET && history->idle_iterations >= MOST_IDLE_ITERATIONS)
        return STOP_EXHAUSTED;
    return NOT_STOPPED;
}

stop_cause stop_reason(const run_context *run, const search_history *history) {
    const stop_cause limit = limit_reached(run, history);
    if (!history_best(history, &history->all))
        return limit || history->failures >= FAILURES_TO_GIVE_UP ? STOP_FAILED : NOT_STOPPED;
    if (limit)
        return limit;
    return stays_at_chance(run, history) ? STOP_CHANCE : NOT_STOPPED;
}

const char *stop_explanation(stop_cause reason) {
    if (reason == STOP_CHANCE)
        return "the search stops early: no candidate does better than chance. Check the labels, or "
               "train candidates for longer with EPOCHS and SUBSET";
    if (reason == STOP_EXHAUSTED)
        return "the search stops early: it no longer meets new networks";
    return nullptr;
}
