#include "data/description.h"

#include <stdlib.h>

#include "base/memory.h"

void class_names_to_json(cJSON *object, char *const *names, int classes) {
    cJSON_AddItemToObject(object, "class_names",
                          cJSON_CreateStringArray((const char *const *)names, classes));
}

char **class_names_from_json(const cJSON *object, int classes) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(object, "class_names");
    char **names = allocate(classes, sizeof *names);
    const cJSON *name = cJSON_IsArray(list) ? list->child : nullptr;
    int count = 0;
    for (; count < classes && name && cJSON_IsString(name); name = name->next)
        names[count++] = text_format("%s", name->valuestring);
    if (count == classes && !name)
        return names;
    class_names_free(names, count);
    fail("\"class_names\" must list %d names", classes);
    return nullptr;
}

void class_names_free(char **names, int classes) {
    for (int i = 0; names && i < classes; i++)
        free(names[i]);
    free(names);
}

void normalisation_to_json(cJSON *object, const float *mean, const float *deviation, int channels) {
    cJSON_AddItemToObject(object, "mean", cJSON_CreateFloatArray(mean, channels));
    cJSON_AddItemToObject(object, "deviation", cJSON_CreateFloatArray(deviation, channels));
}

static bool levels_from_json(const cJSON *object, const char *name, double lowest, int channels,
                             float *levels) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(object, name);
    bool valid = cJSON_GetArraySize(list) == channels;
    for (int c = 0; valid && c < channels; c++) {
        double level = cJSON_GetNumberValue(cJSON_GetArrayItem(list, c));
        valid = level >= lowest && level <= 255;
        levels[c] = valid ? (float)level : 0;
    }
    return valid || fail("\"%s\" must list %d numbers from %g to 255", name, channels, lowest);
}

bool normalisation_from_json(const cJSON *object, float *mean, float *deviation, int channels) {
    return levels_from_json(object, "mean", 0, channels, mean) &&
           levels_from_json(object, "deviation", 1, channels, deviation);
}
