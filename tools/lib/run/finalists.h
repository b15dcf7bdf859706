/* The best of many noisy scores is mostly luck. So the search's top few networks train again, for
 * longer and with fresh seeds, and random networks train beside them for comparison. */
#pragma once

#include "job/training_row.h"
#include "run/history.h"
#include "run/summary.h"

/* The trainings of the finalists and then of the random networks, each network's seeds in a row. In
 * a run of a LIST, those of the list. */
[[nodiscard]] training_rows finalists_rows(const run_context *run, const search_history *history);

/* One entry for each network of `role`, from collected rows. It has no intervals yet. */
[[nodiscard]] standing_list finalists_standings(const run_context *run,
                                                const search_history *history,
                                                const training_rows *list, training_role role);

/* Gives the entries of both lists their intervals for one metric. `trials` is what the validation
 * split is worth by that metric. */
void finalists_add_intervals(standing_list *finalists, standing_list *random, bool balanced,
                             double trials);
