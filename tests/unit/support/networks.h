/* Random networks that no space makes, so that nothing may lean on the shape of a space. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "network/plan.h"

/* It takes the last layer, and perhaps earlier ones of the same shape. */
static inline void add_random_layer(network_plan *plan, layer_kind kind, int width, gsl_rng *rng) {
    const int last = plan->layer_count - 1;
    layer added = {.kind = kind, .width = width};
    snprintf(added.name, sizeof added.name, "layer%d", last + 1);
    for (int index = 1; index < last && kind != LAYER_DENSE && kind != LAYER_CLASSIFIER; index++)
        if (memcmp(&plan->layers[index].output, &plan->layers[last].output, sizeof(shape)) == 0 &&
            random_below(rng, 2))
            added.inputs[added.input_count++] = (uint8_t)index;
    added.inputs[added.input_count++] = (uint8_t)last;
    must(plan_add(plan, added));
}

/* Sides that leave parts of tiles and odd rows to pool; widths that leave parts of vectors. Without
 * `pools`, no layer takes a maximum. */
static inline network_plan random_plan(gsl_rng *rng, int index, bool pools) {
    const shape inputs[] = {{28, 28, 1}, {14, 14, 3}, {7, 9, 4}, {16, 12, 2}, {35, 30, 3}};
    const int widths[] = {5, 16, 20, 40, 72};
    network_plan plan;
    must(plan_begin(&plan, inputs[index % COUNT_OF(inputs)], 2 + random_below(rng, 20), 1));
    const int runs = pools && plan.input.height > 8 ? 2 + index % 2 : 2;
    for (int run = 0; run < runs; run++) {
        const int width = widths[run + random_below(rng, 3)];
        for (int left = 1 + random_below(rng, pools ? 3 : 2); left > 0; left--)
            add_random_layer(&plan, LAYER_CONVOLUTION, width, rng);
        if (pools && (run < runs - 1 || random_below(rng, 2)))
            add_random_layer(&plan, LAYER_MAX_POOL, 0, rng);
    }
    add_random_layer(&plan, pools && index / 2 % 2 ? LAYER_GLOBAL_MAX : LAYER_FLATTEN, 0, rng);
    for (int dense = 0; dense < index % 3; dense++)
        add_random_layer(&plan, LAYER_DENSE, 10 + random_below(rng, pools ? 300 : 30), rng);
    add_random_layer(&plan, LAYER_CLASSIFIER, plan.classes, rng);
    must(plan_end(&plan));
    return plan;
}
