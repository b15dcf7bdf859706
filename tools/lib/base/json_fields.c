#include "base/json_fields.h"

#include <math.h>
#include <string.h>

bool field_is_set(const cJSON *object, const char *name) {
    const cJSON *value = field(object, name);
    return value && !cJSON_IsNull(value);
}

bool field_is(const cJSON *object, const char *name, const char *text) {
    const char *value = field_text(object, name);
    return value && text && strcmp(value, text) == 0;
}

void put(cJSON *object, const char *name, cJSON *value) {
    if (!value)
        value = cJSON_CreateNull();
    if (field(object, name))
        cJSON_ReplaceItemInObjectCaseSensitive(object, name, value);
    else
        cJSON_AddItemToObject(object, name, value);
}

void put_number(cJSON *object, const char *name, double value) {
    put(object, name, isfinite(value) ? cJSON_CreateNumber(value) : nullptr);
}

void put_text(cJSON *object, const char *name, const char *text) {
    put(object, name, text ? cJSON_CreateString(text) : nullptr);
}

void put_copy(cJSON *object, const char *name, const cJSON *value) {
    put(object, name, cJSON_Duplicate(value, true));
}

void put_fields(cJSON *object, const cJSON *source, const char *const *names) {
    for (; *names; names++)
        put_copy(object, *names, field(source, *names));
}

cJSON *append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
