/* A plan as JSON. It has "layers" or, for a network of the paper's family, the shorter "stages". */
#pragma once

#include <cjson/cJSON.h>

#include "network/plan.h"

cJSON *plan_to_json(const network_plan *plan);

/* Fails, naming the field or the layer, on anything that is not a sound network. */
[[nodiscard]] bool plan_from_json(const cJSON *json, network_plan *plan);
