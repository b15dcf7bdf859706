/* Hands a run's graph to Make, a round at a time. stages/run/ holds the rules. */
#pragma once

#include "run/display.h"

/* The number after -j in MAKEFLAGS; 0 for none, and for a bare -j. */
int graph_jobs_asked(void);

/* Sets the environment that the rules and `launch` read. `root` holds stages/. */
bool graph_prepare(const run_context *run, const char *root, int workers);

/* Each works in the current folder, and fails once a recipe has said what went wrong. */
bool graph_make_iteration(display *screen, int iteration);
bool graph_make_contest(display *screen);
bool graph_make_ending(display *screen);
bool graph_make_figures(display *screen);
