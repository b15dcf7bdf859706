#include "network/plan.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/json.h"

enum { KERNEL_AREA = 9 };

static bool within(const char *name, int value, int lowest, int highest) {
    return (value >= lowest && value <= highest) ||
           fail("%s must be from %d to %d, not %d", name, lowest, highest, value);
}

static bool stage_check(const stage_plan *stage) {
    if (!within("a stage's width", stage->width, 1, MAX_WIDTH) ||
        !within("the number of units in a stage", stage->unit_count, 1, MAX_STAGE_UNITS))
        return false;
    unsigned last = 1U << (stage->unit_count - 1);
    if (stage->pooled != last && stage->pooled != (last | 1U))
        return fail("a stage must pool its last unit, alone or with its first");
    unsigned read = last;
    for (int unit = 0; unit < stage->unit_count; unit++) {
        if (stage->sources[unit] >> unit)
            return fail("unit %d takes a unit that does not come before it", unit);
        if (unit > 0 && !stage->sources[unit])
            return fail("nothing feeds unit %d", unit);
        read |= stage->sources[unit];
    }
    return read == 2 * last - 1 || fail("nothing reads unit %d", __builtin_ctz(~read));
}

bool plan_check(const network_plan *plan) {
    shape input = plan->input;
    if (!within("the image's height", input.height, 1, MAX_IMAGE_SIDE) ||
        !within("the image's width", input.width, 1, MAX_IMAGE_SIDE) ||
        !within("the number of channels", input.channels, 1, MAX_CHANNELS) ||
        !within("the number of classes", plan->classes, 2, MAX_CLASSES) ||
        !within("the number of stages", plan->stage_count, 1, MAX_STAGES) ||
        !within("the dense layer's size", plan->dense, 0, MAX_DENSE))
        return false;
    if (!(plan->rate_factor > 0 && plan->rate_factor <= MAX_RATE_FACTOR))
        return fail("the rate factor must be above 0 and at most %d", MAX_RATE_FACTOR);
    int side = smaller(input.height, input.width);
    if (!(side >> plan->stage_count))
        return fail("%d stages are too many for %dx%d images, as each halves them; use at most %d",
                    plan->stage_count, input.height, input.width,
                    31 - __builtin_clz((unsigned)side));
    for (int stage = 0; stage < plan->stage_count; stage++)
        if (!stage_check(&plan->stages[stage]))
            return false;
    return true;
}

static int64_t stage_weights(const network_plan *plan, int index) {
    const stage_plan *stage = &plan->stages[index];
    int64_t inputs =
        plan_stage_input(plan, index).channels + (int64_t)(stage->unit_count - 1) * stage->width;
    return KERNEL_AREA * inputs * stage->width;
}

static int64_t head_weights(const network_plan *plan) {
    shape features = plan_stage_input(plan, plan->stage_count);
    if (!plan->dense)
        return (int64_t)features.channels * plan->classes;
    return ((int64_t)shape_size(features) + plan->classes) * plan->dense;
}

int64_t plan_parameters(const network_plan *plan) {
    int64_t total = head_weights(plan) + plan->dense + plan->classes;
    for (int index = 0; index < plan->stage_count; index++) {
        const stage_plan *stage = &plan->stages[index];
        int64_t scales_and_shifts = 2 * (int64_t)stage->unit_count * stage->width;
        total += stage_weights(plan, index) + scales_and_shifts;
    }
    return total;
}

int64_t plan_flops(const network_plan *plan) {
    int64_t multiply_adds = head_weights(plan);
    for (int index = 0; index < plan->stage_count; index++) {
        shape input = plan_stage_input(plan, index);
        multiply_adds += stage_weights(plan, index) * input.height * input.width;
    }
    return 2 * multiply_adds;
}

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

cJSON *plan_to_json(const network_plan *plan) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "height", plan->input.height);
    cJSON_AddNumberToObject(json, "width", plan->input.width);
    cJSON_AddNumberToObject(json, "channels", plan->input.channels);
    cJSON_AddNumberToObject(json, "classes", plan->classes);
    cJSON *stages = cJSON_AddArrayToObject(json, "stages");
    for (int stage = 0; stage < plan->stage_count; stage++)
        cJSON_AddItemToArray(stages, stage_to_json(&plan->stages[stage]));
    cJSON_AddNumberToObject(json, "dense", plan->dense);
    cJSON_AddNumberToObject(json, "rate_factor", plan->rate_factor);
    return json;
}

static bool units_from_json(const cJSON *list, unit_set *units) {
    if (!cJSON_IsArray(list))
        return fail("a stage's \"sources\" and \"pooled\" must be lists of units");
    for (const cJSON *item = list->child; item; item = item->next) {
        double unit = cJSON_GetNumberValue(item);
        if (!(unit >= 0 && unit < MAX_STAGE_UNITS) || unit != (int)unit)
            return fail("a unit must be a whole number from 0 to %d", MAX_STAGE_UNITS - 1);
        *units |= (unit_set)(1U << (int)unit);
    }
    return true;
}

static bool stage_from_json(const cJSON *json, stage_plan *stage) {
    const cJSON *sources = cJSON_GetObjectItemCaseSensitive(json, "sources");
    stage->unit_count = cJSON_GetArraySize(sources);
    if (!within("the number of units in a stage", stage->unit_count, 1, MAX_STAGE_UNITS))
        return false;
    for (int unit = 0; unit < stage->unit_count; unit++)
        if (!units_from_json(cJSON_GetArrayItem(sources, unit), &stage->sources[unit]))
            return false;
    return json_integer(json, "width", 1, MAX_WIDTH, &stage->width) &&
           units_from_json(cJSON_GetObjectItemCaseSensitive(json, "pooled"), &stage->pooled);
}

bool plan_from_json(const cJSON *json, network_plan *plan) {
    const cJSON *stages = cJSON_GetObjectItemCaseSensitive(json, "stages");
    *plan = (network_plan){.stage_count = cJSON_GetArraySize(stages)};
    if (!within("the number of stages", plan->stage_count, 1, MAX_STAGES))
        return false;
    for (int stage = 0; stage < plan->stage_count; stage++)
        if (!stage_from_json(cJSON_GetArrayItem(stages, stage), &plan->stages[stage]))
            return false;
    return json_integer(json, "height", 1, MAX_IMAGE_SIDE, &plan->input.height) &&
           json_integer(json, "width", 1, MAX_IMAGE_SIDE, &plan->input.width) &&
           json_integer(json, "channels", 1, MAX_CHANNELS, &plan->input.channels) &&
           json_integer(json, "classes", 2, MAX_CLASSES, &plan->classes) &&
           json_integer(json, "dense", 0, MAX_DENSE, &plan->dense) &&
           json_number(json, "rate_factor", &plan->rate_factor) && plan_check(plan);
}
