#include "train/tensors.h"

#include <stdio.h>

static void add(tensor_list *list, const char *layer, const char *part, tensor_role role,
                int blocks, int rows, int columns) {
    tensor *added = &list->tensors[list->count++];
    *added = (tensor){"", role, blocks, rows, columns, list->floats};
    snprintf(added->name, sizeof added->name, "%s.%s", layer, part);
    list->floats += tensor_size(added);
}

static void add_unit(tensor_list *list, int stage, int unit, int inputs, int width) {
    char layer[24];
    snprintf(layer, sizeof layer, "stage%hhu.unit%hhu", (uint8_t)(stage + 1), (uint8_t)unit);
    add(list, layer, "filters", list->count ? ROLE_FILTERS : ROLE_FIRST_FILTERS, 9, inputs, width);
    add(list, layer, "scale", ROLE_SCALE, 1, 1, width);
    add(list, layer, "shift", ROLE_SHIFT, 1, 1, width);
    add(list, layer, "mean", ROLE_MEAN, 1, 1, width);
    add(list, layer, "variance", ROLE_VARIANCE, 1, 1, width);
}

void tensors_list(const network_plan *plan, tensor_list *list) {
    list->count = 0;
    list->floats = 0;
    for (int s = 0; s < plan->stage_count; s++) {
        int width = plan->stages[s].width;
        for (int u = 0; u < plan->stages[s].unit_count; u++)
            add_unit(list, s, u, u ? width : plan_stage_input(plan, s).channels, width);
    }
    shape head = plan_stage_input(plan, plan->stage_count);
    if (plan->dense) {
        add(list, "dense", "weight", ROLE_DENSE, head.height * head.width, head.channels,
            plan->dense);
        add(list, "dense", "bias", ROLE_BIAS, 1, 1, plan->dense);
    }
    int features = plan->dense ? plan->dense : head.channels;
    add(list, "classifier", "weight", ROLE_CLASSIFIER, 1, features, plan->classes);
    add(list, "classifier", "bias", ROLE_BIAS, 1, 1, plan->classes);
}
