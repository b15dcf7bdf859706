/* Short ways to read and set the fields of the JSON that a run writes for itself. */
#pragma once

#include "base/json.h"
#include "stats/describe.h"

static inline cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* NaN where the field is absent or null. */
static inline double field_number(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(field(object, name));
}

/* 0 where it is absent or null. */
static inline int field_integer(const cJSON *object, const char *name) {
    const cJSON *value = field(object, name);
    return cJSON_IsNumber(value) ? value->valueint : 0;
}

/* nullptr where it is absent or null. */
static inline const char *field_text(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(field(object, name));
}

/* Whether the field is there and not null. */
bool field_is_set(const cJSON *object, const char *name);

/* Whether the field is this text. */
bool field_is(const cJSON *object, const char *name, const char *text);

/* Each adds the field or replaces it. `put` takes over `value`. nullptr and NaN become null. */
void put(cJSON *object, const char *name, cJSON *value);
void put_number(cJSON *object, const char *name, double value);
void put_text(cJSON *object, const char *name, const char *text);
void put_interval(cJSON *object, const char *name, interval range);
void put_copy(cJSON *object, const char *name, const cJSON *value);

/* Copies the fields of `names`, which ends with nullptr. */
void put_fields(cJSON *object, const cJSON *source, const char *const *names);

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* Appends an empty object to `array` and returns it. */
cJSON *append_object(cJSON *array);

/* Writes an array of objects as CSV, a column for each of `names`. */
bool rows_write(const char *path, const cJSON *rows, const char *const *names);
