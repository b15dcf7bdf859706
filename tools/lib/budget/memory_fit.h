/* Fits a run into this machine's memory before anything trains. */
#pragma once

#include "settings/context.h"

/* Fails where the model's training cannot fit. Where only some networks of a search would fit at
 * the data's full size, it limits the space to those, and says so. */
[[nodiscard]] bool memory_fit_model(run_context *run);

/* How many of the `wanted` trainings that run side by side the free memory holds; at least 1. */
int memory_fit_workers(const run_context *run, int wanted);
