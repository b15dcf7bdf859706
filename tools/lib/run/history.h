/* What a search has done so far, read from its iterations' records. */
#pragma once

#include "run/history_row.h"
#include "settings/context.h"

typedef struct {
    int evaluations, trainings;
    double seconds;
    int best; /* its row; -1 until a candidate succeeds */
} search_totals;

typedef struct {
    int iterations; /* that are recorded */
    history_rows moves;
    int *networks; /* the first row of each different network; `all.trainings` of them */
    search_totals all, of_method[MAX_METHODS];
    int failures;
    int idle_iterations;    /* at the end, that met no new network */
    double wall_seconds;    /* summed over the iterations */
    double planned_seconds; /* by the estimates, with TIME */

    /* Of the last iteration. */
    int latest_first_row, latest_trainings;
    double new_share; /* of recent rows, that were new networks */
    bool cut;         /* TRAININGS was reached before every crow had moved */

    void *index; /* of the networks, by their text: a run that is only viewed has no space */
} search_history;

/* Takes in the next iteration's record, which may move the rows. Fails where that record is absent
 * or damaged. */
[[nodiscard]] bool history_extend(search_history *history, const run_context *run);

/* All the records that can be read, from iteration 0 on. */
[[nodiscard]] search_history history_read(const run_context *run);

void history_free(search_history *history);

/* The first row of this network, or nullptr. */
const history_row *history_find(const search_history *history, const char *canonical);

/* The first row of the network that came `index`th. */
static inline const history_row *history_network(const search_history *history, int index) {
    return &history->moves.rows[history->networks[index]];
}

/* Of `all` or of one method; nullptr until a candidate succeeds. */
static inline const history_row *history_best(const search_history *history,
                                              const search_totals *totals) {
    return totals->best < 0 ? nullptr : &history->moves.rows[totals->best];
}

/* A fitness for ranking, where a failure and nullptr come last. */
static inline double row_fitness(const history_row *row) {
    return row && !isnan(row->fitness) ? row->fitness : FITNESS_FAILED;
}
