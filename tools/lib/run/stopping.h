/* When a search ends. It follows from the settings and the history, never from the clock. */
#pragma once

#include "run/history.h"

/* nullptr while the search goes on. Else "iterations", "trainings", "time", "exhausted", "chance",
 * or "failed", where no candidate has succeeded. */
const char *stop_reason(const run_context *run, const search_history *history);

/* A sentence for a reason that the user did not ask for, else nullptr. */
const char *stop_explanation(const char *reason);
