#include "train/cpu/parameters.h"

#include <string.h>

#include "train/cpu/vector.h"

static bool rows_are_padded(tensor_role role) {
    return role == ROLE_FILTERS || role == ROLE_DENSE || role == ROLE_CLASSIFIER;
}

parameter_set parameters_open(arena *memory, const network_plan *plan, bool trains) {
    tensor_list list;
    tensors_list(plan, &list);
    parameter_set set = {arena_take(memory, list.count, sizeof(parameter)), list.count, {}};
    memcpy(set.first_of_layer, list.first_of_layer, plan->layer_count * sizeof(int));
    for (int i = 0; i < list.count; i++) {
        parameter *p = &set.tensors[i];
        p->listed = list.tensors[i];
        p->rows = rows_are_padded(p->listed.role) ? padded(p->listed.rows) : p->listed.rows;
        p->columns = padded(p->listed.columns);
        p->size = (size_t)p->listed.blocks * p->rows * p->columns;
        p->weights = arena_take(memory, p->size, sizeof(float));
        if (trains) {
            p->velocities = arena_take(memory, p->size, sizeof(float));
            p->gradients = arena_take(memory, p->size, sizeof(float));
        }
    }
    return set;
}

/* Row `row` of the listed tensor, counted through all its blocks. */
static float *padded_row(const parameter *p, engine_part part, size_t row) {
    float *parts[] = {p->weights, p->velocities, p->gradients};
    return parts[part] + (row / p->listed.rows * p->rows + row % p->listed.rows) * p->columns;
}

void parameters_write(const parameter_set *set, engine_part part, const float *values) {
    for (const parameter *p = set->tensors; p < set->tensors + set->count; p++)
        for (int row = 0; row < p->listed.blocks * p->listed.rows; row++) {
            memcpy(padded_row(p, part, row), values, p->listed.columns * sizeof *values);
            values += p->listed.columns;
        }
}

void parameters_read(const parameter_set *set, engine_part part, float *values) {
    for (const parameter *p = set->tensors; p < set->tensors + set->count; p++)
        for (int row = 0; row < p->listed.blocks * p->listed.rows; row++) {
            memcpy(values, padded_row(p, part, row), p->listed.columns * sizeof *values);
            values += p->listed.columns;
        }
}
