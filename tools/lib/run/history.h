/* What a search has done so far, read from its iterations' records.
 *
 * A record has a row for each crow. A row has the columns of history.csv, and those of its training
 * (`job`, `accuracy`, `seconds` and so on). */
#pragma once

#include "run/run.h"

typedef struct {
    int evaluations, trainings;
    double seconds;
    const cJSON *best; /* nullptr until a candidate succeeds */
} search_totals;

typedef struct {
    int iterations; /* that are recorded */
    cJSON *rows;
    const cJSON **networks; /* the first row of each different network; `all.trainings` of them */
    search_totals all, of_method[MAX_METHODS];
    int failures;
    int idle_iterations;    /* at the end, that met no new network */
    double wall_seconds;    /* summed over the iterations */
    double planned_seconds; /* by the model of the pace, with TIME */

    /* Of the last iteration. */
    const cJSON *latest_rows; /* the first of them */
    int latest_trainings;
    double new_share; /* of recent rows, that were new networks */
    bool cut;         /* TRAININGS was reached before every crow had moved */

    void *index;
} search_history;

search_history history_begin(void);

/* Takes in the next iteration's record. Fails where that is absent or damaged. */
bool history_extend(search_history *history, const run_context *run);

/* All the records that can be read, from iteration 0 on. */
search_history history_read(const run_context *run);

void history_free(search_history *history);

/* The first row of this network, or nullptr. */
const cJSON *history_find(const search_history *history, const char *canonical);

bool history_write(const search_history *history, const char *path);

/* The rows' fitness, where a failure ranks last. */
static inline double row_fitness(const cJSON *row) {
    return field_is_set(row, "fitness") ? field_number(row, "fitness") : FITNESS_FAILED;
}
