/* Random networks that no space makes, so that nothing may lean on the shape of a space. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "network/plan.h"

/* It takes the last layer, and perhaps earlier ones of the same shape. */
static inline void add_random_layer(network_plan *plan, layer added, gsl_rng *rng) {
    const int last = plan->layer_count - 1;
    const bool sums = added.kind != LAYER_DENSE && added.kind != LAYER_CLASSIFIER;
    snprintf(added.name, sizeof added.name, "layer%d", last + 1);
    for (int index = 1; index < last && sums; index++)
        if (memcmp(&plan->layers[index].output, &plan->layers[last].output, sizeof(shape)) == 0 &&
            random_below(rng, 2))
            added.inputs[added.input_count++] = (uint8_t)index;
    added.inputs[added.input_count++] = (uint8_t)last;
    must(plan_add(plan, added));
}

static inline layer random_convolution(gsl_rng *rng, bool first, int width) {
    const layer_kind kinds[] = {LAYER_CONVOLUTION, LAYER_CONVOLUTION, LAYER_POINTWISE,
                                LAYER_DEPTHWISE};
    const layer_kind kind = kinds[first ? 0 : random_below(rng, COUNT_OF(kinds))];
    return (layer){kind, .width = kind == LAYER_DEPTHWISE ? 0 : width,
                   .activation = random_below(rng, ACTIVATION_KINDS)};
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
        /* A run ends in a layer that pools, or else starts with a convolution that may downsample.
         */
        const bool ends_in_pool = pools && random_below(rng, 3) == 0;
        for (int i = 0, count = 1 + random_below(rng, pools ? 3 : 2); i < count; i++) {
            layer added = random_convolution(rng, run + i == 0, width);
            if (i == 0 && !ends_in_pool)
                added.downsampling = random_below(rng, DOWNSAMPLING_KINDS);
            if (added.downsampling == DOWNSAMPLING_POOL && !pools)
                added.downsampling = DOWNSAMPLING_STRIDE;
            add_random_layer(&plan, added, rng);
        }
        if (random_below(rng, 2))
            add_random_layer(
                &plan,
                (layer){LAYER_ADD, .activation = pools ? random_below(rng, ACTIVATION_KINDS)
                                                       : ACTIVATION_NONE},
                rng);
        if (ends_in_pool)
            add_random_layer(&plan, (layer){.kind = LAYER_MAX_POOL}, rng);
    }
    const layer_kind to_vector[] = {LAYER_FLATTEN, LAYER_GLOBAL_MEAN, LAYER_GLOBAL_MAX};
    add_random_layer(&plan, (layer){.kind = to_vector[index / 2 % (pools ? 3 : 1)]}, rng);
    for (int dense = 0; dense < index % 3; dense++)
        add_random_layer(
            &plan, (layer){LAYER_DENSE, .width = 10 + random_below(rng, pools ? 300 : 30)}, rng);
    add_random_layer(&plan, (layer){LAYER_CLASSIFIER, .width = plan.classes}, rng);
    must(plan_end(&plan));
    return plan;
}
