/* Short ways to read and set the fields of the JSON that a run writes for itself. */
#pragma once

#include "base/json_fields.h"
#include "base/memory.h"
#include "stats/describe.h"

void put_interval(cJSON *object, const char *name, interval range);

/* Writes an array of objects as CSV, a column for each of `names`. */
bool rows_write(const char *path, const cJSON *rows, const char *const *names);
