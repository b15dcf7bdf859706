/* What the user asked for: a goal, its presets and the typed settings, and so the run's folder. */
#pragma once

#include "base/options.h"
#include "run/resolve.h"
#include "settings/layout.h"

typedef struct {
    const char *root; /* holds stages/ */
    bool before;      /* it runs for the sake of a later experiment */
    run_request request;
    cJSON *given;
    file_path folder;
} run_order;

/* `arguments` are the goal, then NAME=value settings that the typed ones override. */
bool order_read(run_order *order, operands arguments);

/* Where FROM names an experiment, runs that one first and points FROM at its folder. A run that
 * has begun (`stored`) has its flock already. */
bool order_run_prerequisite(run_order *order, const cJSON *stored);
