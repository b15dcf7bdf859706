/* Where a run trains: its back end, and how many trainings run at once. */
#pragma once

#include "settings/context.h"

/* Chooses what is left open of BACKEND and PRECISION, and fails where they cannot work here.
 * Another process tries them, so that this one never holds a GPU. */
[[nodiscard]] bool placement_choose_backend(run_context *run);

/* How many jobs may run at once: the `jobs` asked for with -j, or else one a core, and no more than
 * memory holds. */
int placement_workers(const run_context *run, int jobs);

/* How many of those train at once, since on a GPU the rest wait for a slot. */
int placement_busy_workers(const run_context *run, int jobs);
