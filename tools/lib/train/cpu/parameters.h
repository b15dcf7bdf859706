/* A network's tensors as the kernels hold them: with channels and units `padded`. The padding is
 * zero and stays so, as no gradient reaches it. */
#pragma once

#include "train/backend.h"
#include "train/cpu/arena.h"

typedef struct {
    tensor listed; /* before padding */
    int rows, columns;
    size_t size;
    float *weights, *velocities, *gradients; /* the last two only for training */
} parameter;

typedef struct {
    parameter *tensors; /* in the order of `tensors_list` */
    int count;
    int first_of_layer[MAX_LAYERS];
} parameter_set;

parameter_set parameters_open(arena *memory, const network_plan *plan, bool trains);

/* To and from the arrays of `tensors_list`. */
void parameters_write(const parameter_set *set, engine_part part, const float *values);
void parameters_read(const parameter_set *set, engine_part part, float *values);
