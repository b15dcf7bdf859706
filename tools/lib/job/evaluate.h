/* The three kinds of job. Each returns true once it has written the job's result, also where the
 * candidate failed by its own fault. After a fault of the surroundings nothing is stored. */
#pragma once

#include "job/job.h"

/* `stem` is the result's path without ".result". */
bool evaluate_job(const run_context *run, const cJSON *job, const char *stem);

/* Under the key's lock: takes the cache's result, or trains and stores it there first. */
bool evaluate_training(const run_context *run, const cJSON *job, const char *stem);

/* Runs EVALUATE on one genome, and sets the outcome's `accuracy` or `failure`. */
bool evaluate_command(const run_context *run, const char *genome, cJSON *outcome);

/* A result without outcomes yet. */
cJSON *result_begin(digest key);
