/* From the settings that were given to those of settings.json, with nothing left to derive. */
#pragma once

#include "settings/context.h"

typedef struct {
    run_goal goal;
    const char *experiment; /* or nullptr */
    const char *commit;     /* or nullptr */
    run_settings presets;   /* of the experiment or the quick start */
    run_settings given;     /* those, with the command line's laid over them */
    int jobs;               /* as asked of Make with -j; 0 for no number */
    double started;         /* on the clock */
} run_request;

/* Imports the data and checks all that can be checked before anything trains. Takes over `stored`,
 * which is nullptr for a new run. Writes nothing outside CACHE and DATA_DIR. */
[[nodiscard]] bool resolve_settings(run_context *run, const run_request *request,
                                    run_settings *stored);
