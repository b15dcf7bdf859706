/* Short ways to read and set the fields of JSON, for the readers and writers of structs. */
#pragma once

#include "base/json.h"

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
void put_copy(cJSON *object, const char *name, const cJSON *value);

/* Copies the fields of `names`, which ends with nullptr. */
void put_fields(cJSON *object, const cJSON *source, const char *const *names);

/* Appends an empty object to `array` and returns it. */
cJSON *append_object(cJSON *array);
