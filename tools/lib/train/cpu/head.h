/* From the last pooled map to the logits and the loss. */
#pragma once

#include "train/cpu/maps.h"
#include "train/cpu/parameters.h"
#include "train/cpu/workers.h"

typedef struct {
    const map *input;
    int dense, classes;                          /* before padding; no dense layer at 0 */
    const parameter *dense_layer, *classifier;   /* each a weight, then its bias */
    float *features, *hidden, *logits;           /* (N, padded width) */
    float *feature_gradients, *hidden_gradients; /* likewise */
    float *transposed_outputs, *transposed_inputs;
} head;

void head_open(head *self, arena *memory, workers *team, const network_plan *plan,
               const engine_options *options, const parameter *tensors, const map *input);

/* Reads the input map, which holds just these images of the batch. */
void head_take_features(const head *self, image_span images);

/* Leaves the result in `logits`. */
void head_forward(const head *self, const batch *images, bool training, const workers *team);

/* Gives the gradients of the head's tensors and of its input, and returns the mean loss. */
double head_backward(const head *self, const batch *images, float smoothing, const workers *team);
