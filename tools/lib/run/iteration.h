/* The two halves of an iteration, between which Make runs its jobs. */
#pragma once

#include "run/run.h"

/* From the state before it: moves every method's crows, and writes the flock and its round. */
bool iteration_follow(const run_context *run, int iteration);

/* From the flock and its results: writes the iteration's record, and then its state. */
bool iteration_aggregate(const run_context *run, int iteration);
