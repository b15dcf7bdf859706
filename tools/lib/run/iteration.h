/* The two halves of an iteration, between which Make runs its jobs. */
#pragma once

#include "settings/context.h"

/* From the state before it: moves every method's crows, and writes the flock and its round. */
[[nodiscard]] bool iteration_follow(const run_context *run, int iteration);

/* From the flock and its results: writes the iteration's record, and then its state. */
[[nodiscard]] bool iteration_aggregate(const run_context *run, int iteration);
