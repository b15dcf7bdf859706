/* A network's weights are one array of floats. This is the list of the tensors in it. */
#pragma once

#include <stddef.h>

#include "network/plan.h"

#define NORM_EPSILON 1e-5f

typedef enum {
    ROLE_FIRST_FILTERS, /* (9, inputs, filters): the 3x3 window row by row */
    ROLE_FILTERS,       /* likewise */
    ROLE_SCALE,         /* (1, 1, filters), as are the next three */
    ROLE_SHIFT,
    ROLE_MEAN, /* running statistics; the variance is the biased one */
    ROLE_VARIANCE,
    ROLE_DENSE,      /* (pixels, channels, units): flattening keeps the channels last */
    ROLE_CLASSIFIER, /* (1, inputs, classes) */
    ROLE_BIAS,       /* (1, 1, outputs) */
    ROLE_COUNT
} tensor_role;

typedef struct {
    char name[40]; /* such as "stage1.unit0.filters", "dense.weight" or "classifier.bias" */
    tensor_role role;
    int blocks, rows, columns;
    size_t offset; /* in floats */
} tensor;

/* The order of a unit's tensors. */
enum { UNIT_FILTERS, UNIT_SCALE, UNIT_SHIFT, UNIT_MEAN, UNIT_VARIANCE, UNIT_TENSORS };

enum { MAX_TENSORS = (int)MAX_STAGES * MAX_STAGE_UNITS * UNIT_TENSORS + 4 };

/* Each unit's tensors, stage by stage; then the weight and bias of the dense layer, if there is
 * one, and of the classifier. */
typedef struct {
    tensor tensors[MAX_TENSORS];
    int count;
    size_t floats;
} tensor_list;

void tensors_list(const network_plan *plan, tensor_list *list);

static inline size_t tensor_size(const tensor *of) {
    return (size_t)of->blocks * (size_t)of->rows * (size_t)of->columns;
}
