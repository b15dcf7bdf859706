/* For the code that has not moved to estimate.h and winner_speed.h. */
#pragma once

#include "budget/estimate.h"
#include "run/history.h"

#define pace_total_seconds budget_total_seconds
#define pace_search_seconds budget_search_seconds
double pace_of_round(const run_context *run, const cJSON *rows);
double pace_of_candidates(const run_context *run, const cJSON *const *networks, int count);
double pace_epochs_within(const run_context *run, const cJSON *row, double seconds);
bool pace_measure_winner(const run_context *run, const search_history *history);
