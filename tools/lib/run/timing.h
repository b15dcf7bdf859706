/* Divides TIME at the start of a run, by measuring this machine on networks of the run's space. */
#pragma once

#include "data/dataset.h"
#include "run/run.h"

/* Stores the pace, and settles what is left open of the candidates' recipe, the finalists and
 * MAX_FLOPS. `started` is when the job began, on the clock. */
bool timing_settle(run_context *run, const dataset *data, int workers, double started);
