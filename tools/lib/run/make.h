/* Starts Make on the rules in stages/run/, and tells it about the run through the environment. */
#pragma once

#include "run/display.h"

/* The number after -j in MAKEFLAGS; 0 for none, and for a bare -j. */
int make_jobs_asked(void);

/* Sets the environment that the rules and `launch` read. `root` holds stages/. */
[[nodiscard]] bool make_prepare(const run_context *run, const char *root, int workers);

/* Each of these works in the current folder and goes on from the last state of the screen's
 * history. It fails once a recipe has said what went wrong. */

/* The next flock, its results and its state. */
[[nodiscard]] bool make_iteration(display *screen);

/* The finalists, the winner, the model and the other outputs. */
[[nodiscard]] bool make_outputs(display *screen);

/* An experiment's own figures and tables. */
[[nodiscard]] bool make_figures(display *screen);
