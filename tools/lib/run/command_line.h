/* What the user asked for: a goal, its presets and the typed settings, and so the run's folder. */
#pragma once

#include "base/options.h"
#include "run/resolve.h"
#include "settings/layout.h"

typedef struct {
    const char *root; /* holds stages/ */
    bool before;      /* it runs for the sake of a later experiment */
    run_request request;
    file_path folder;
} command_line;

/* `arguments` are the goal, then NAME=value settings that the typed ones override. */
[[nodiscard]] bool command_line_read(command_line *command, operands arguments);

/* Where FROM names an experiment, runs that one first and points FROM at its folder. A run that
 * has `begun` has its flock already. */
[[nodiscard]] bool command_line_run_prerequisite(command_line *command, bool begun);
