#include "network/tensors.h"

#include <stdio.h>

#include "network/kinds.h"

void tensors_list(const network_plan *plan, tensor_list *list) {
    list->count = 0;
    list->floats = 0;
    for (int index = 0; index < plan->layer_count; index++) {
        const layer *owner = &plan->layers[index];
        tensor parts[MAX_LAYER_TENSORS];
        list->first_of_layer[index] = list->count;
        for (int i = 0, count = layer_tensors(plan, owner, parts); i < count; i++) {
            tensor *added = &list->tensors[list->count++];
            *added = parts[i];
            added->offset = list->floats;
            snprintf(added->name, sizeof added->name, "%s.%.15s", owner->name, parts[i].name);
            list->floats += tensor_size(added);
        }
    }
}
