#include "network/plan_json.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "network/kinds.h"
#include "network/stages.h"

static cJSON *units_to_json(unit_set units) {
    cJSON *list = cJSON_CreateArray();
    for (int unit = 0; unit < MAX_STAGE_UNITS; unit++)
        if (units >> unit & 1)
            cJSON_AddItemToArray(list, cJSON_CreateNumber(unit));
    return list;
}

static cJSON *stage_to_json(const stage_plan *stage) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "width", stage->width);
    cJSON *sources = cJSON_AddArrayToObject(json, "sources");
    for (int unit = 0; unit < stage->unit_count; unit++)
        cJSON_AddItemToArray(sources, units_to_json(stage->sources[unit]));
    cJSON_AddItemToObject(json, "pooled", units_to_json(stage->pooled));
    return json;
}

static cJSON *layer_to_json(const layer *of) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", KINDS_OF_LAYER[of->kind].name);
    cJSON_AddStringToObject(json, "name", of->name);
    cJSON_AddNumberToObject(json, "width", of->width);
    if (KINDS_OF_LAYER[of->kind].activates)
        cJSON_AddStringToObject(json, "activation", ACTIVATION_NAMES[of->activation]);
    if (of->downsampling)
        cJSON_AddStringToObject(json, "downsampling", DOWNSAMPLING_NAMES[of->downsampling]);
    cJSON *inputs = cJSON_AddArrayToObject(json, "inputs");
    for (int i = 0; i < of->input_count; i++)
        cJSON_AddItemToArray(inputs, cJSON_CreateNumber(of->inputs[i]));
    return json;
}

cJSON *plan_to_json(const network_plan *plan) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "height", plan->input.height);
    cJSON_AddNumberToObject(json, "width", plan->input.width);
    cJSON_AddNumberToObject(json, "channels", plan->input.channels);
    cJSON_AddNumberToObject(json, "classes", plan->classes);
    stage_list list;
    if (plan_as_stages(plan, &list)) {
        cJSON *stages = cJSON_AddArrayToObject(json, "stages");
        for (int stage = 0; stage < list.count; stage++)
            cJSON_AddItemToArray(stages, stage_to_json(&list.stages[stage]));
        cJSON_AddNumberToObject(json, "dense", list.dense);
    } else {
        cJSON *layers = cJSON_AddArrayToObject(json, "layers");
        for (int index = 1; index < plan->layer_count; index++)
            cJSON_AddItemToArray(layers, layer_to_json(&plan->layers[index]));
    }
    cJSON_AddNumberToObject(json, "rate_factor", plan->rate_factor);
    return json;
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static bool is_list(const cJSON *json, const char *name, int fewest, int most) {
    const int count = cJSON_GetArraySize(json);
    return (cJSON_IsArray(json) && count >= fewest && count <= most) ||
           fail("\"%s\" must be a list of %d to %d", name, fewest, most);
}

/* Reads a list of at most MAX_LAYER_INPUTS whole numbers below `bound`. */
static bool indices_from_json(const cJSON *list, const char *name, int bound, uint8_t *indices,
                              int *count) {
    if (!is_list(list, name, 0, MAX_LAYER_INPUTS))
        return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        const double index = cJSON_GetNumberValue(item);
        if (!(index >= 0 && index < bound) || index != (int)index)
            return fail("\"%s\" must hold whole numbers from 0 to %d", name, bound - 1);
        indices[(*count)++] = (uint8_t)index;
    }
    return true;
}

static bool units_from_json(const cJSON *list, const char *name, unit_set *units) {
    uint8_t indices[MAX_LAYER_INPUTS];
    int count = 0;
    const bool valid = indices_from_json(list, name, MAX_STAGE_UNITS, indices, &count);
    for (int i = 0; i < count; i++)
        *units |= (unit_set)(1U << indices[i]);
    return valid;
}

static bool stage_from_json(const cJSON *json, stage_plan *stage) {
    const cJSON *sources = member(json, "sources");
    if (!is_list(sources, "sources", 1, MAX_STAGE_UNITS))
        return false;
    for (const cJSON *units = sources->child; units; units = units->next)
        if (!units_from_json(units, "sources", &stage->sources[stage->unit_count++]))
            return false;
    return json_integer(json, "width", 1, MAX_WIDTH, &stage->width) &&
           units_from_json(member(json, "pooled"), "pooled", &stage->pooled);
}

static bool stages_from_json(const cJSON *json, network_plan *plan) {
    const cJSON *stages = member(json, "stages");
    stage_list list = {};
    if (!is_list(stages, "stages", 1, MAX_STAGES))
        return false;
    for (const cJSON *stage = stages->child; stage; stage = stage->next)
        if (!stage_from_json(stage, &list.stages[list.count++]))
            return false;
    return json_integer(json, "dense", 0, MAX_DENSE, &list.dense) && plan_add_stages(plan, &list);
}

/* A field that is absent is the first choice. */
static bool choice_from_json(const cJSON *json, const char *field, const char *const *names,
                             int count, uint8_t *choice) {
    const char *name = names[0];
    if (member(json, field) && !json_text(json, field, &name))
        return false;
    while (strcmp(names[*choice], name) != 0)
        if (++*choice == count)
            return fail("this release knows no %s \"%.40s\"", field, name);
    return true;
}

static bool layer_from_json(const cJSON *json, layer *read) {
    const char *kind, *name;
    if (!json_text(json, "kind", &kind) || !json_text(json, "name", &name))
        return false;
    while (strcmp(KINDS_OF_LAYER[read->kind].name, kind) != 0)
        if (++read->kind == LAYER_KINDS)
            return fail("this release knows no kind of layer \"%.40s\"", kind);
    if (snprintf(read->name, sizeof read->name, "%s", name) >= (int)sizeof read->name)
        return fail("a layer's name has at most %zu letters", sizeof read->name - 1);
    return choice_from_json(json, "activation", ACTIVATION_NAMES, ACTIVATION_KINDS,
                            &read->activation) &&
           choice_from_json(json, "downsampling", DOWNSAMPLING_NAMES, DOWNSAMPLING_KINDS,
                            &read->downsampling) &&
           json_integer(json, "width", 0, MAX_CLASSES, &read->width) &&
           indices_from_json(member(json, "inputs"), "inputs", MAX_LAYERS, read->inputs,
                             &read->input_count);
}

static bool layers_from_json(const cJSON *layers, network_plan *plan) {
    if (!is_list(layers, "layers", 1, MAX_LAYERS - 1))
        return false;
    for (const cJSON *item = layers->child; item; item = item->next) {
        layer read = {};
        if (!layer_from_json(item, &read) || !plan_add(plan, read))
            return false;
    }
    return plan_end(plan);
}

bool plan_from_json(const cJSON *json, network_plan *plan) {
    shape input;
    int classes;
    double rate_factor;
    const cJSON *layers = member(json, "layers");
    return json_integer(json, "height", 1, MAX_IMAGE_SIDE, &input.height) &&
           json_integer(json, "width", 1, MAX_IMAGE_SIDE, &input.width) &&
           json_integer(json, "channels", 1, MAX_CHANNELS, &input.channels) &&
           json_integer(json, "classes", 2, MAX_CLASSES, &classes) &&
           json_number(json, "rate_factor", &rate_factor) &&
           plan_begin(plan, input, classes, rate_factor) &&
           (layers ? layers_from_json(layers, plan) : stages_from_json(json, plan));
}
