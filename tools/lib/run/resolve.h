/* From the settings that were given to those of settings.json, with nothing left to derive. */
#pragma once

#include "run/run.h"

typedef struct {
    const char *goal;       /* "search", "train" or "trainings" */
    const char *experiment; /* or nullptr */
    const char *commit;     /* or nullptr */
    bool altered;           /* the experiment's budget, by the command line */
    int jobs;               /* as asked of Make with -j; 0 for no number */
    double started;         /* on the clock */
} run_request;

/* Imports the data and checks all that can be checked before anything trains. `stored` is nullptr
 * for a new run. Writes nothing outside CACHE and DATA_DIR. */
bool resolve_run(run_context *run, const run_request *request, const cJSON *given,
                 const cJSON *stored);

/* How many jobs may run at once: those asked for, else one a core, and no more than memory holds.
 */
int resolve_workers(const run_context *run, int jobs);
