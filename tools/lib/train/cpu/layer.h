/* A layer as the kernels run it. Each kind's calls are in a file layer_KIND.c. */
#pragma once

#include "train/cpu/maps.h"
#include "train/cpu/parameters.h"
#include "train/cpu/workers.h"

/* A vector for each image: (N, width), padded. */
typedef struct {
    float *values, *gradients; /* the latter only for training */
    int width;
} vectors;

typedef struct {
    arena *memory;
    workers *team;
    int images; /* in a batch */
    bool trains;
} layer_setup;

typedef struct {
    const batch *images;
    int first;     /* where those lie in the whole batch, which is what `vectors` hold */
    bool training; /* by the batch's statistics and with dropout */
    const workers *team;
    int dropout_units;
} layer_pass;

typedef struct cpu_layer cpu_layer;

typedef struct {
    /* Takes the layer's own memory. Its inputs, its tensors and a map that it gives are set. */
    void (*open)(cpu_layer *self, const layer_setup *setup);
    void (*forward)(cpu_layer *self, const layer_pass *pass);

    /* From its output's gradient: sets those of its tensors, and adds to those of its inputs. */
    void (*backward)(cpu_layer *self, const layer_pass *pass);

    /* Releases what is not in the arena. May be nullptr. */
    void (*close)(cpu_layer *self);
} layer_calls;

struct cpu_layer {
    const layer_calls *calls;
    layer planned;
    const parameter *tensors;
    map_sum input_maps; /* none where it reads the images or vectors */
    const vectors *input_vectors;
    map output_map;
    vectors output_vectors;
    void *own;     /* what its kind keeps */
    bool prepared; /* that holds the present weights, ready for inference */
};

extern const layer_calls CONVOLUTION_CALLS, ADD_CALLS, MAX_POOL_CALLS, FLATTEN_CALLS,
    GLOBAL_MAX_CALLS, GLOBAL_MEAN_CALLS, DENSE_CALLS, CLASSIFIER_CALLS;

static inline vectors vectors_open(const layer_setup *setup, int width) {
    const size_t floats = (size_t)padded(setup->images) * width;
    float *values = arena_take(setup->memory, floats, sizeof(float));
    float *gradients = setup->trains ? arena_take(setup->memory, floats, sizeof(float)) : nullptr;
    return (vectors){values, gradients, width};
}
