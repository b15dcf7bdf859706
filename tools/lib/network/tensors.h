/* A network's weights are one array of floats. This is the list of the tensors in it. */
#pragma once

#include <stddef.h>

#include "network/plan.h"

constexpr float NORM_EPSILON = 1e-5f;

/* What a tensor is for, which decides its first values and its learning rate. */
typedef enum : uint8_t {
    ROLE_FIRST_FILTERS, /* (9, inputs, filters): the 3x3 window row by row */
    ROLE_FILTERS,       /* likewise, or (1, inputs, filters) */
    ROLE_SCALE,         /* (1, 1, filters), as are the next three */
    ROLE_SHIFT,
    ROLE_MEAN, /* running statistics; the variance is the biased one */
    ROLE_VARIANCE,
    ROLE_DENSE,      /* (pixels, channels, units): flattening keeps the channels last */
    ROLE_CLASSIFIER, /* (pixels, channels, classes) */
    ROLE_BIAS,       /* (1, 1, outputs) */
    ROLE_DEPTHWISE,  /* (9, 1, channels) */
    ROLE_COUNT
} tensor_role;

/* How a step of training moves a tensor; train/backend.h has the formulas. */
typedef enum : uint8_t { UPDATE_SGD, UPDATE_MUON, UPDATE_AVERAGE } update_kind;

typedef struct {
    char name[40]; /* the layer's and its own, such as "classifier.bias" */
    tensor_role role;
    update_kind update;
    int blocks, rows, columns;
    size_t offset; /* in floats */
} tensor;

/* The order of a convolution's tensors, and of a dense layer's or the classifier's. */
enum { TENSOR_FILTERS, TENSOR_SCALE, TENSOR_SHIFT, TENSOR_MEAN, TENSOR_VARIANCE };
enum { TENSOR_WEIGHT, TENSOR_BIAS };

constexpr int MAX_LAYER_TENSORS = 5;
constexpr int MAX_TENSORS = MAX_LAYERS * MAX_LAYER_TENSORS;

/* In the order of the layers. */
typedef struct {
    tensor tensors[MAX_TENSORS];
    int count;
    size_t floats;
    int first_of_layer[MAX_LAYERS];
} tensor_list;

void tensors_list(const network_plan *plan, tensor_list *list);

static inline size_t tensor_size(const tensor *of) {
    return (size_t)of->blocks * (size_t)of->rows * (size_t)of->columns;
}
