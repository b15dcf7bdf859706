/* A shorthand for networks of the paper's family. Stored files write such a network this way, and
 * the keys of its trainings are hashes of that text. */
#pragma once

#include "network/plan.h"

constexpr int MAX_STAGE_UNITS = MAX_NODES + 2;

/* Bit i stands for unit i of the same stage. */
typedef uint16_t unit_set;

/* A unit is a convolution, and unit 0 takes the stage's input. A max-pool ends the stage. */
typedef struct {
    int width;
    int unit_count;
    unit_set sources[MAX_STAGE_UNITS]; /* the earlier units whose sum each takes; none for unit 0 */
    unit_set pooled;                   /* the units whose sum is pooled */
} stage_plan;

typedef struct {
    int count;
    stage_plan stages[MAX_STAGES];
    int dense; /* units in the dense layer; with 0, global pooling takes its place */
} stage_list;

/* Adds the layers to a plan that has just begun, and ends it. */
[[nodiscard]] bool plan_add_stages(network_plan *plan, const stage_list *list);

/* False where the plan is not one that `plan_add_stages` makes. */
bool plan_as_stages(const network_plan *plan, stage_list *list);
