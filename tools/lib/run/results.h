/* The files that a finished run hands to its user. */
#pragma once

#include "run/history.h"

typedef struct {
    const run_context *run;
    search_history history;
    cJSON *contest, *final; /* lists of rows, with their outcomes */
} run_results;

/* Fails where a result is missing, or the final training failed. */
bool results_read(run_results *results, const run_context *run);
void results_free(run_results *results);

bool results_write_summary(const run_results *results, const char *path);
bool results_write_trainings(const run_results *results, const char *path);
bool results_write_front(const run_results *results, const char *path);
bool results_write_predictions(const run_results *results, const char *path);
bool results_write_model(const run_results *results, const char *path);
