#include "network/stages.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/integers.h"

/* `first` is the layer of the stage's unit 0. */
static layer taking(layer_kind kind, int width, unit_set units, int first) {
    layer added = {.kind = kind, .width = width};
    for (int unit = 0; unit < MAX_STAGE_UNITS; unit++)
        if (units >> unit & 1)
            added.inputs[added.input_count++] = (uint8_t)(first + unit);
    return added;
}

static bool add_stage(network_plan *plan, const stage_plan *stage, int number) {
    const int first = plan->layer_count;
    for (int unit = 0; unit < stage->unit_count; unit++) {
        if (unit > 0 && !stage->sources[unit])
            return fail("nothing feeds unit %d", unit);
        layer added = taking(LAYER_CONVOLUTION, stage->width, stage->sources[unit], first);
        snprintf(added.name, sizeof added.name, "stage%hhu.unit%hhu", (uint8_t)number,
                 (uint8_t)unit);
        if (!plan_add(plan, added))
            return false;
    }
    layer pool = taking(LAYER_MAX_POOL, 0, stage->pooled, first);
    snprintf(pool.name, sizeof pool.name, "stage%hhu.pool", (uint8_t)number);
    return plan_add(plan, pool);
}

static bool add_head(network_plan *plan, int dense) {
    const bool added = dense ? plan_add(plan, (layer){LAYER_FLATTEN, .name = "flatten"}) &&
                                   plan_add(plan, (layer){LAYER_DENSE, "dense", .width = dense})
                             : plan_add(plan, (layer){LAYER_GLOBAL_MAX, .name = "global_max"});
    return added && plan_add(plan, (layer){LAYER_CLASSIFIER, "classifier", .width = plan->classes});
}

bool plan_add_stages(network_plan *plan, const stage_list *list) {
    const shape input = plan->input;
    const int most = 31 - __builtin_clz((unsigned)smaller(input.height, input.width));
    if (list->count > most)
        return fail("%d stages are too many for %dx%d images, as each halves them; use at most %d",
                    list->count, input.height, input.width, most);
    for (int stage = 0; stage < list->count; stage++)
        if (!add_stage(plan, &list->stages[stage], stage + 1))
            return false;
    return add_head(plan, list->dense) && plan_end(plan);
}

static unit_set units_taken(const layer *by, int first) {
    unit_set units = 0;
    for (int i = 0; i < by->input_count; i++)
        if (by->inputs[i] >= first)
            units |= (unit_set)(1 << (by->inputs[i] - first));
    return units;
}

static bool same_layers(const network_plan *a, const network_plan *b) {
    bool same = a->layer_count == b->layer_count;
    for (const layer *x = a->layers, *y = b->layers; same && x < a->layers + a->layer_count;
         x++, y++)
        same = x->kind == y->kind && x->width == y->width && x->activation == y->activation &&
               x->downsampling == y->downsampling && strcmp(x->name, y->name) == 0 &&
               x->input_count == y->input_count &&
               memcmp(x->inputs, y->inputs, x->input_count) == 0;
    return same;
}

/* Reads the layers as if they were stages, and sees whether those give the same layers back. */
bool plan_as_stages(const network_plan *plan, stage_list *list) {
    *list = (stage_list){.dense = plan->dropout_units};
    for (int index = 1; index < plan->layer_count && list->count < MAX_STAGES; index++) {
        const layer *each = &plan->layers[index];
        stage_plan *stage = &list->stages[list->count];
        const unit_set taken = units_taken(each, index - stage->unit_count);
        if (each->kind == LAYER_MAX_POOL && stage->unit_count) {
            stage->pooled = taken;
            list->count++;
        } else if (each->kind == LAYER_CONVOLUTION && stage->unit_count < MAX_STAGE_UNITS) {
            stage->width = each->width;
            stage->sources[stage->unit_count++] = taken;
        }
    }
    network_plan again;
    return plan_begin(&again, plan->input, plan->classes, plan->rate_factor) &&
           plan_add_stages(&again, list) && same_layers(plan, &again);
}
