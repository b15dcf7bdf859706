/* A trained network with all that it takes to use it, and its safetensors file. */
#pragma once

#include "data/dataset.h"
#include "data/range.h"
#include "model/metadata.h"
#include "model/seen.h"
#include "network/plan.h"
#include "train/classifier.h"

typedef struct {
    network_plan plan;
    float *weights; /* in the order of `tensors_list` */
    char *genome;
    char **class_names;
    shape image;       /* that pictures are resized to: the data set's, at least the plan's input */
    pixel_range range; /* of deep pixels */
    float mean[MAX_CHANNELS], deviation[MAX_CHANNELS]; /* of pixels from 0 to 255 */
    bool mirrors; /* a prediction is the mean for the image and its mirror image */
    calibration calibration;
    seen_pictures seen; /* the training and validation splits */
} model;

/* An uncalibrated model with copies of its arguments. Release it with `model_free`. */
[[nodiscard]] model model_of(const network_plan *plan, const float *weights, const char *genome,
                             const dataset *data);
void model_free(model *network);

/* The model ready for `classify`. It borrows from both arguments. */
classifier model_classifier(const model *network, const loaded_backend *calls);

/* Equal models give equal bytes. */
[[nodiscard]] bool model_save(const model *network, const char *path);

/* `path` is a model file or a run's folder. Fails on a cut, altered or foreign file. A file of
 * version 1 has no calibration, no record of what it has seen, and at most an implied range. */
[[nodiscard]] bool model_load(model *network, const char *path);
[[nodiscard]] bool model_parse(model *network, mapping file);

/* Tells how to use the model. Both model formats carry it. The caller frees it. */
[[nodiscard]] metadata model_metadata(const model *network);
