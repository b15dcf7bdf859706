/* A trained network with all that it takes to use it, and its safetensors file. */
#pragma once

#include "data/dataset.h"
#include "network/plan.h"
#include "stats/calibration.h"

typedef struct {
    network_plan plan;
    float *weights; /* in the order of `tensors_list` */
    char *genome;
    char **class_names;
    shape image; /* that pictures are resized to: the data set's, at least the plan's input */
    float mean[MAX_CHANNELS], deviation[MAX_CHANNELS]; /* of pixels from 0 to 255 */
    bool mirrors; /* a prediction is the mean for the image and its mirror image */
    calibration calibration;
} model;

/* A model that borrows from its arguments, to be saved and not freed. */
model model_of(const network_plan *plan, float *weights, const char *genome, const dataset *data);

/* Equal models give equal bytes. */
bool model_save(const model *network, const char *path);

/* `path` is a model file or a run's folder. Fails on a cut, altered or foreign file. */
bool model_load(model *network, const char *path);
bool model_parse(model *network, mapping file);
void model_free(model *network);

/* A new object of texts that tells how to use the model. Both model formats carry it. */
cJSON *model_metadata(const model *network);
