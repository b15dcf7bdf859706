/* A trained network put to use: class probabilities for images, and scores on a split. */
#pragma once

#include "data/dataset.h"
#include "stats/calibration.h"
#include "train/loader.h"

typedef struct {
    const network_plan *plan;
    const float *weights;
    const float *mean, *deviation; /* (C), of pixels from 0 to 255 */
    const loaded_backend *backend;
    bool mirrors;            /* average the probabilities of an image and of its mirror image */
    calibration calibration; /* applied last */
} classifier;

/* Images larger than the plan's input are shrunk, as in training. */
[[nodiscard]] bool classify(const classifier *network, shape image, int count,
                            const uint8_t *pixels, /* (count, H, W, C) */
                            float *probabilities); /* (count, classes) */
