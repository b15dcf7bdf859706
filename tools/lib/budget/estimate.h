/* How long trainings take, by the speed that was measured when the run began. Every decision about
 * TIME asks these estimates and never the clock, so that a resumed run goes on as it began. */
#pragma once

#include "settings/context.h"

/* What TIME leaves for trainings, and the part of that which the search may take. */
double budget_total_seconds(const run_context *run);
double budget_search_seconds(const run_context *run);

/* Of trainings that run side by side, until the last one ends. */
double estimate_round_seconds(const run_context *run, const training_spec *specs, int count);

/* Likewise for an iteration's new candidates, with the time that the iteration itself takes. */
double estimate_iteration_seconds(const run_context *run, const training_spec *specs, int count);

/* The epochs for which `spec` can train in `seconds`. A `lone` training is scored on the test
 * split, and any other on the validation split. */
double estimate_epochs_within(const run_context *run, training_spec spec,
                              const machine_speed *speed, bool lone, double seconds);
