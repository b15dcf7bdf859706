/* When a search ends. It follows from the settings and the history, never from the clock. */
#pragma once

#include "run/history.h"

typedef enum {
    NOT_STOPPED,
    STOP_ITERATIONS,
    STOP_TRAININGS,
    STOP_TIME,
    STOP_EXHAUSTED, /* it no longer meets new networks */
    STOP_CHANCE,    /* no candidate does better than a guess */
    STOP_FAILED,    /* no candidate has succeeded */
} stop_cause;

/* As summary.json has them; nullptr for NOT_STOPPED. */
extern const char *const STOP_NAMES[];

stop_cause stop_reason(const run_context *run, const search_history *history);

/* A sentence for a reason that the user did not ask for, else nullptr. */
const char *stop_explanation(stop_cause reason);
