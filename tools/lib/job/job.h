/* Jobs and their results. A job is named by the hash of all that decides its result.
 *
 * What a run wants trained is a row, as in trainings.csv: `role`, `genome`, `seed`, `epochs`,
 * `images` and `image_size`. A row gives a job, and takes in that job's outcome. */
#pragma once

#include "base/digest.h"
#include "run/run.h"
#include "settings/layout.h"
#include "train/trainer.h"

/* A row for `genome`, trained as a candidate is. */
cJSON *row_for(const run_context *run, const char *role, const char *genome);

/* Holds `images` and `image_size` to what the data has; null stands for all of it. */
void row_limit_to_data(const run_context *run, cJSON *row);

/* The plan and the sizes of a row's training. Fails on a genome that makes no network. */
bool row_training(const run_context *run, const cJSON *row, training *wanted);

/* nullptr where `row_training` fails. */
cJSON *job_for_row(const run_context *run, const cJSON *row);

/* A look-up in the table, or a call of the user's command. Takes over `genomes`, a list. */
cJSON *job_for_genomes(const run_context *run, cJSON *genomes);

digest job_key(const cJSON *job);

/* The key that `text` starts with. */
digest key_from_text(const char *text);

/* Of the job's files without their extension: in the run, and in the cache. */
file_path job_stem(digest key);
file_path job_cache_stem(const run_context *run, digest key);

/* The result at `stem`, or nullptr unless it and its model, if it has one, are intact and the
 * key's.
 */
cJSON *result_read(const char *stem, digest key);
bool result_is_intact(const char *stem, digest key);

/* Copies a result with its model. Fails where `result_read` does. */
bool result_copy(const char *source_stem, const char *target_stem, digest key);

/* Adds to `row` one of a result's outcomes, and the result's cost. */
void row_take_outcome(cJSON *row, const cJSON *result, const cJSON *outcome);
