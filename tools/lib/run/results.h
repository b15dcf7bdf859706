/* All that a finished run has found, and the files that it hands to its user. */
#pragma once

#include "job/result.h"
#include "job/training_row.h"
#include "run/history.h"

typedef struct {
    const run_context *run;
    search_history history;
    training_rows finalists; /* with the random networks; or the rows of LIST */
    genome_text winner;
    training_rows final;     /* one row in a run that makes a model */
    job_result final_result; /* that row's, with the predictions */
} run_results;

/* Fails where a result is missing, or the final training failed. Free `results` also then. */
[[nodiscard]] bool results_read(run_results *results, const run_context *run);
void results_free(run_results *results);

/* Opens the data set file of a run that trains, which the summary and the predictions need. Close
 * it also after a failure. */
[[nodiscard]] bool results_open_data(const run_results *results, dataset *data);

/* The model's file among the jobs, in a run that makes one. */
file_path results_model_path(const run_results *results);

[[nodiscard]] bool results_write_summary(const run_results *results, const char *path);
[[nodiscard]] bool results_write_trainings(const run_results *results, const char *path);
[[nodiscard]] bool results_write_front(const run_results *results, const char *path);
[[nodiscard]] bool results_write_predictions(const run_results *results, const char *path);
[[nodiscard]] bool results_write_model(const run_results *results, const char *path);
