/* The one reader and the one writer of settings.json, whose form docs/formats.md describes. */
#pragma once

#include "base/json.h"
#include "settings/run_settings.h"

cJSON *settings_to_json(const run_settings *settings);

/* A field that is absent has no value, or the one that it had in version 0.1.0. Fails, naming the
 * field, on a wrong one. Free `settings` also after a failure. */
[[nodiscard]] bool settings_from_json(const cJSON *object, run_settings *settings);

/* From a list with a number for each kind of work. `start_seconds` is NaN where none was stored. */
machine_speed speed_from_json(const cJSON *factors, double start_seconds);
