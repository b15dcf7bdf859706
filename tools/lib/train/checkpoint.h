/* All that a training needs to go on. The batches follow from the step, so it holds no more. */
#pragma once

#include <stdint.h>

#include "base/digest.h"

typedef struct {
    digest training; /* of all that decides the result */
    int64_t steps_done;
    double loss_sum, seconds;
    size_t floats;
    float *weights, *velocities;
} checkpoint;

[[nodiscard]] bool checkpoint_save(const checkpoint *state, const char *path);

/* Fills `state`, whose `training`, `floats` and arrays the caller has set. Fails, changing nothing,
 * if the bytes are damaged or belong to another training. */
[[nodiscard]] bool checkpoint_parse(checkpoint *state, const char *bytes, size_t size);
