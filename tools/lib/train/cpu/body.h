/* The network's stages, from the images to the last pooled map. */
#pragma once

#include "train/cpu/unit.h"

typedef struct {
    unit units[MAX_STAGE_UNITS];
    int unit_count;
    map_sum to_pool;
    map pooled;
} stage;

typedef struct {
    stage stages[MAX_STAGES];
    int stage_count;
    float *partial_gradients;
} body;

/* Takes its tensors from `tensors` on, and returns the first that is left. */
const parameter *body_open(body *self, arena *memory, workers *team, const network_plan *plan,
                           const engine_options *options, const parameter *tensors);
void body_close(body *self);

/* To be called when the weights have been replaced. */
void body_forget_filters(body *self);

const map *body_output(const body *self);
void body_forward(body *self, const batch *images, bool training, const workers *team);

/* Starts from the gradient in `body_output`. */
void body_backward(body *self, const batch *images, const workers *team);
