/* A training that a run asks for, as in trainings.csv, and then what came of it. */
#pragma once

#include "job/job.h"
#include "job/outcome.h"

typedef enum { AS_CANDIDATE, AS_FINALIST, AS_RANDOM, AS_FINAL, AS_LISTED } training_role;

/* As trainings.csv has them. */
extern const char *const TRAINING_ROLE_NAMES[];

typedef struct {
    training_role role;
    training_spec spec;

    /* Set by `training_rows_collect`. */
    digest job;
    job_outcome outcome;
    job_cost cost;
} training_row;

/* Starts as {}. */
typedef struct {
    training_row *rows;
    int count;
} training_rows;

void training_rows_add(training_rows *list, training_role role, training_spec spec);
void training_rows_free(training_rows *list);

/* Writes the rows' jobs as the round in `folder`; see round.h. */
[[nodiscard]] bool training_rows_write_round(const run_context *run, const training_rows *list,
                                             const char *folder);

/* Takes in each row's result. Fails where one is missing. */
[[nodiscard]] bool training_rows_collect(const run_context *run, training_rows *list);

/* What the search and the choice of the winner go by. NaN for a failure. */
static inline double outcome_fitness(const run_context *run, const job_outcome *outcome) {
    return run->setting.metric == METRIC_BALANCED ? outcome->balanced_accuracy : outcome->accuracy;
}
