/* TIME, turned into counts. The machine's pace is measured and stored in the settings as a
 * model of a training's seconds. Every decision asks that model, and never the clock. */
#pragma once

#include "data/dataset.h"
#include "run/run.h"
#include "train/trainer.h"

/* The kinds of work in a step, each in units of about a second on one core. */
enum { WORK_PRODUCTS, WORK_MAPS, WORK_WEIGHTS, WORK_OPTIMISER, WORK_STEP, WORK_KINDS };
void pace_work_of_step(const network_plan *plan, int batch_size, double work[WORK_KINDS]);

/* What TIME leaves for trainings, and the part of that which the search may take. */
double pace_total_seconds(const run_context *run);
double pace_search_seconds(const run_context *run);

/* Of one row's training and scoring. */
double pace_of_row(const run_context *run, const cJSON *row);

/* Of rows that train side by side, until the last ends. */
double pace_of_round(const run_context *run, const cJSON *rows);

/* Likewise, for networks from the history. */
double pace_of_candidates(const run_context *run, const cJSON *const *networks, int count);

/* The epochs for which the row can train in `seconds`. */
double pace_epochs_within(const run_context *run, const cJSON *row, double seconds);
