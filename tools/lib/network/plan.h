/* The plan: a network as the back ends run it. Equal networks have equal plans. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/bounds.h"
#include "base/shape.h"

enum { MAX_STAGE_UNITS = MAX_NODES + 2 };

/* Bit i stands for unit i of the same stage. */
typedef uint16_t unit_set;

/* A unit is a padded 3x3 convolution without bias, batch normalisation and a ReLU. Unit 0 takes the
 * stage's input. A 2x2 max-pool ends the stage, dropping an odd last row or column. */
typedef struct {
    int width; /* filters in each unit */
    int unit_count;
    unit_set sources[MAX_STAGE_UNITS]; /* the earlier units whose sum each takes; none for unit 0 */
    unit_set pooled; /* the units whose sum is pooled: the last one, and unit 0 with a skip */
} stage_plan;

/* The head is flatten, dense, ReLU, dropout, classifier; or, where `dense` is 0, each channel's
 * maximum over the image and the classifier. Both layers have a bias. */
typedef struct {
    shape input;
    int classes;
    int stage_count;
    stage_plan stages[MAX_STAGES];
    int dense;
    double rate_factor; /* multiplies the recipe's learning rates; 1 in the paper's space */
} network_plan;

/* What enters `stage`; for `stage_count`, what enters the head. */
static inline shape plan_stage_input(const network_plan *plan, int stage) {
    int channels = stage ? plan->stages[stage - 1].width : plan->input.channels;
    return (shape){plan->input.height >> stage, plan->input.width >> stage, channels};
}

/* Fails on a size past its limit, a unit that nothing feeds or reads, or more stages than the
 * image can be pooled. */
bool plan_check(const network_plan *plan);

/* Trainable parameters. */
int64_t plan_parameters(const network_plan *plan);

/* Of one image's forward pass: two for each multiply-add in convolutions and dense layers. */
int64_t plan_flops(const network_plan *plan);

cJSON *plan_to_json(const network_plan *plan);

/* Also applies `plan_check`. */
bool plan_from_json(const cJSON *json, network_plan *plan);
