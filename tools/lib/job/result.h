/* A job's result: STEM.result, and for a final training the model in STEM.safetensors. */
#pragma once

#include <stdint.h>

#include "base/digest.h"
#include "job/outcome.h"

/* A model's answer for one image. */
typedef struct {
    uint16_t label, predicted;
    double probability; /* of the predicted class */
} test_answer;

/* It owns its arrays. */
typedef struct {
    digest key;
    job_cost cost;
    job_outcome *outcomes; /* one for a training, and otherwise one for each genome */
    int outcome_count;

    /* Only of a final training that succeeded. */
    digest model; /* the checksum of its file */
    test_answer *predictions;
    int first_image, prediction_count;
} job_result;

/* A result that has found nothing yet. */
[[nodiscard]] job_result result_begin(digest key, int outcome_count);
void result_free(job_result *result);

[[nodiscard]] bool result_write(const char *stem, const job_result *result);

/* Fails unless the result and its model, if it has one, are intact and the key's. It then leaves
 * nothing to free. */
[[nodiscard]] bool result_read(const char *stem, digest key, job_result *result);
bool result_is_intact(const char *stem, digest key);

/* Copies a result with its model. Fails where `result_read` does. */
[[nodiscard]] bool result_copy(const char *source_stem, const char *target_stem, digest key);
