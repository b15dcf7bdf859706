/* The network that a run hands over. One step chooses it and writes it to a file, and every later
 * step reads that. */
#pragma once

#include "job/training_row.h"
#include "run/history.h"

#define WINNER_FILE "iterations/winner.json"

/* Writes WINNER_FILE: the finalist with the best mean, or else the search's best network, or else
 * GENOME. Fails where a finalist's result is missing. */
[[nodiscard]] bool winner_choose(const run_context *run, const search_history *history);

/* Reads that file, and takes the step first in a run that has not, as none of version 0.1.0 has.
 * The text is empty in a run of a LIST, which has no winner. */
[[nodiscard]] bool winner_find(const run_context *run, const search_history *history,
                               genome_text *winner);

/* The model's training, which gets what the search and the finalists have left of TIME. The list is
 * empty in a run that makes no model. */
[[nodiscard]] training_rows winner_final_rows(const run_context *run, const search_history *history,
                                              const genome_text *winner);
