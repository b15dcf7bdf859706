/* A plan's size and work, from its layers' tensors. */
#include "network/kinds.h"

int64_t plan_parameters(const network_plan *plan) {
    int64_t total = 0;
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++) {
        tensor parts[MAX_LAYER_TENSORS];
        for (int i = 0, count = layer_tensors(plan, each, parts); i < count; i++)
            total += parts[i].update == UPDATE_AVERAGE ? 0 : (int64_t)tensor_size(&parts[i]);
    }
    return total;
}

/* A layer multiplies by its first tensor once for each pixel of its output, before any pooling. */
int64_t plan_flops(const network_plan *plan) {
    int64_t multiply_adds = 0;
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++) {
        tensor parts[MAX_LAYER_TENSORS];
        const shape pixels = each->downsampling == DOWNSAMPLING_POOL ? each->input : each->output;
        if (layer_tensors(plan, each, parts))
            multiply_adds += (int64_t)tensor_size(parts) * pixels.height * pixels.width;
    }
    return 2 * multiply_adds;
}
