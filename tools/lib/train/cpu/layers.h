/* A plan's layers with their memory, run from first to last and back. */
#pragma once

#include "train/cpu/layer.h"

typedef struct {
    cpu_layer *layers; /* numbered as in the plan */
    int count;
    int first_dense; /* the layers before it take `map_images` at a time */
    int map_images;
    size_t image_floats;
    int dropout_units;
} layer_list;

layer_list layers_open(arena *memory, workers *team, const network_plan *plan,
                       const engine_options *options, const parameter_set *parameters);
void layers_close(const layer_list *list);

/* To be called when the weights have been replaced. */
void layers_forget_weights(const layer_list *list);

/* Returns the logits. */
const vectors *layers_forward(const layer_list *list, const batch *images, bool training,
                              const workers *team);

/* Starts from the logits' gradients. */
void layers_backward(const layer_list *list, const batch *images, const workers *team);
