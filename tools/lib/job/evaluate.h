/* The three kinds of job. Each returns true once it has written the job's result, also where the
 * candidate failed by its own fault. After a fault of the surroundings nothing is stored. */
#pragma once

#include "job/job.h"
#include "job/result.h"

/* `stem` is the result's path without ".result". */
[[nodiscard]] bool evaluate_job(const run_context *run, const job_spec *job, const char *stem);

/* Under the key's lock: takes the cache's result, or trains and stores it there first. */
[[nodiscard]] bool evaluate_training(const run_context *run, const job_spec *job, const char *stem);

/* Runs EVALUATE on one genome, and sets the outcome's `accuracy` or `failure`. */
[[nodiscard]] bool evaluate_command(const run_context *run, const char *genome_name,
                                    job_outcome *outcome);
