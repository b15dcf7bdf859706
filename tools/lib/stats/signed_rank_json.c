#include "stats/signed_rank_json.h"

#include <limits.h>

#include "base/error.h"
#include "base/json.h"

bool signed_rank_write(const signed_rank *test, const char *path) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "n", test->n);
    cJSON_AddNumberToObject(json, "zeros", test->zeros);
    cJSON_AddNumberToObject(json, "w_plus", test->w_plus);
    cJSON_AddNumberToObject(json, "w_minus", test->w_minus);
    cJSON_AddNumberToObject(json, "z", test->z);
    cJSON_AddNumberToObject(json, "p", test->p);
    cJSON_AddBoolToObject(json, "exact", test->exact);
    const bool written = json_write(path, json);
    cJSON_Delete(json);
    return written;
}

bool signed_rank_read(signed_rank *test, const char *path) {
    cJSON *json = json_read(path);
    if (!json)
        return false;
    *test = (signed_rank){.exact = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "exact"))};
    const bool read = json_integer(json, "n", 0, INT_MAX, &test->n) &&
                      json_integer(json, "zeros", 0, INT_MAX, &test->zeros) &&
                      json_number(json, "w_plus", &test->w_plus) &&
                      json_number(json, "w_minus", &test->w_minus) &&
                      json_number(json, "z", &test->z) && json_number(json, "p", &test->p);
    cJSON_Delete(json);
    return read || fail("%s: %s", path, failure());
}
