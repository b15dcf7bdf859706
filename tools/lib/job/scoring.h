/* What a training job does with the weights that it has trained. */
#pragma once

#include "job/job.h"
#include "job/result.h"

/* Scores a candidate or a finalist on the validation split. */
[[nodiscard]] bool score_candidate(const training *trained, const float *weights,
                                   job_outcome *outcome);

/* Makes the model, calibrates it, saves it at `path`, and scores it on the test split. This is the
 * only place where a run's model meets the test images, and it is saved before it does. */
[[nodiscard]] bool score_model(const training_job *job, const training *trained,
                               const float *weights, const char *path, job_result *result);
