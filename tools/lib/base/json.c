#include "base/json.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"

cJSON *json_read(const char *path) {
    char *text = file_read(path, nullptr);
    if (!text)
        return nullptr;
    const char *end = text;
    cJSON *value = cJSON_ParseWithOpts(text, &end, true);
    if (!value)
        fail("%s is not valid JSON (at byte %td)", path, end - text);
    free(text);
    return value;
}

bool json_write(const char *path, const cJSON *value) {
    output out;
    if (!output_open(&out, path))
        return false;
    char *text = cJSON_Print(value);
    if (!text) {
        output_abandon(&out);
        return fail("out of memory");
    }
    fprintf(out.stream, "%s\n", text);
    free(text);
    return output_commit(&out);
}

bool json_number(const cJSON *object, const char *name, double *value) {
    *value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return isfinite(*value) || fail("\"%s\" must be a number", name);
}

bool json_integer(const cJSON *object, const char *name, int lowest, int highest, int *value) {
    double number;
    bool valid = json_number(object, name, &number) && number == floor(number) &&
                 number >= lowest && number <= highest;
    *value = valid ? (int)number : lowest;
    return valid || fail("\"%s\" must be a whole number from %d to %d", name, lowest, highest);
}

bool json_text(const cJSON *object, const char *name, const char **value) {
    *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return *value || fail("\"%s\" must be text", name);
}
