/* What is trained after the search, as rows (see job.h). The best of many noisy scores is mostly
 * luck, so the top few train again, longer and with fresh seeds, and the winner is chosen on that.
 */
#pragma once

#include "run/history.h"

/* The rows of the finalists and of the random networks beside them; in a run of a list, that. */
cJSON *ending_contest(const run_context *run, const search_history *history);

/* How many candidates' trainings those are worth, after a search of so many. */
double ending_contest_work(const run_context *run, double trainings);

/* From collected rows: one entry for each network of `role`, with its mean accuracy. */
cJSON *ending_standings(const run_context *run, const search_history *history, const cJSON *contest,
                        const char *role);

/* The best of the finalists' standings, or nullptr if none succeeded. */
const cJSON *ending_best_finalist(const cJSON *standings);

/* The winner's genome: the best finalist's, else the search's best, else GENOME. */
const char *ending_winner(const run_context *run, const search_history *history,
                          const cJSON *standings);

/* The row of the model's training, as a list, which is empty in a run that makes none. */
cJSON *ending_final(const run_context *run, const search_history *history, const cJSON *contest);

/* The row of the final training of `genome`, where `seconds` of TIME are left for it. */
cJSON *ending_final_row(const run_context *run, const char *genome, double seconds);
