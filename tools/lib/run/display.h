/* What a run tells its user of its progress: on standard error as it goes, and through `status`. */
#pragma once

#include "run/forecast.h"

typedef struct {
    const run_context *run;
    const search_history *history;
    int workers;
    double started; /* on the clock */
    bool foretold;  /* the time that the whole will take has been printed */
    bool bar_shown;
} display;

/* What is about to run, and on what. */
void display_opening(const display *screen);

/* Call it often, with a `display`. Draws the bar on a terminal, and foretells the time once. */
void display_tick(void *context);

void display_clear_bar(display *screen);

/* The line of the iteration that just ended. */
void display_iteration(display *screen);

/* All that `make status` says of the run in the current folder. */
[[nodiscard]] bool display_status(const run_context *run, const char *folder);

/* The command that goes on with the run, as a new string. */
char *display_resume_command(const run_settings *settings, const char *folder);
