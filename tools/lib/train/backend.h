/* What a back end does for the training loop. Each is a shared object that is loaded at run time
 * and exports one `backend` under the name `crow_backend`. A call that fails records why with
 * `fail` and returns false or nullptr. */
#pragma once

#include <stdint.h>

#include "network/tensors.h"

/* One network with its weights and working memory. */
typedef struct engine engine;

typedef struct {
    int batch; /* the most images in a call */
    int threads;
    bool trains; /* false leaves out the memory that only training needs */
    bool on_gpu;
    float smoothing; /* share of each label that is spread evenly over all classes */
} engine_options;

/* The caller may reuse these arrays as soon as a call returns. */
typedef struct {
    int count;
    const float *images;    /* (N, H, W, C), normalised */
    const uint16_t *labels; /* (N) */
    const float *dropout;   /* (N, dropout_units): factors on the dense layers' activations */
} batch;

/* The numbers with which one step moves the tensors of a role, each by its own `update`. g is the
 * gradient of the batch's mean loss.
 *
 *   velocity = momentum * velocity + g;  direction = g + momentum * velocity
 *   SGD:     w = (1 - rate * decay) * w - rate * direction
 *   Muon:    w = w * sqrt(columns) / |w| - rate * orthogonalised(direction)
 *   average: w += rate * (the batch's statistic - w), for the running statistics
 *
 * Muon sees a tensor as a matrix X of (blocks * rows, columns). It divides X by |X| + MUON_EPSILON,
 * then MUON_STEPS times sets X = X (a + b G + c G G), where G = X' X. */
typedef struct {
    float rate, momentum, decay;
} update_rule;

constexpr int MUON_STEPS = 3;
constexpr float MUON_A = 3.4445f;
constexpr float MUON_B = -4.7750f;
constexpr float MUON_C = 2.0315f;
constexpr float MUON_EPSILON = 1e-7f;

/* Arrays in the order of `tensors_list`. The last step's gradients can only be read; in them, the
 * running statistics' places hold that batch's statistics. */
typedef enum { PART_WEIGHTS, PART_VELOCITIES, PART_GRADIENTS } engine_part;

typedef struct {
    /* Velocities start at zero; the weights must be written. */
    engine *(*open)(const network_plan *plan, const engine_options *options);
    void (*close)(engine *self);
    bool (*write)(engine *self, engine_part part, const float *values);
    bool (*read)(engine *self, engine_part part, float *values);

    /* Forward, backward and update. It may return before the work is done. */
    bool (*step)(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]);

    /* Waits, and gives the sum of the steps' mean cross-entropies since the last call. */
    bool (*take_loss)(engine *self, double *sum);

    /* With the running statistics, and no dropout. */
    bool (*predict)(engine *self, const batch *images, float *logits /* (N, classes) */);
} backend;
