/* Divides TIME, by measuring this machine on networks of the run's space. */
#pragma once

#include "data/dataset.h"
#include "run/history.h"

/* Stores the pace, and settles what is left open of the candidates' recipe, the finalists and
 * MAX_FLOPS. `started` is when the job began, on the clock. */
bool timing_settle(run_context *run, const dataset *data, int workers, double started);

/* Once the finalists have trained, adds the winner's own pace to the settings, unless they have it.
 * The final training takes most of TIME, and the first model can be 15% off for one network. */
bool timing_settle_winner(const run_context *run, const search_history *history);
