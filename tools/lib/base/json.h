/* JSON files, and checked access to an object's fields. */
#pragma once

#include <cjson/cJSON.h>

/* The parsed file, or nullptr. */
cJSON *json_read(const char *path);

/* Writes indented JSON and a newline, whole or not at all. nullptr is standard output. */
[[nodiscard]] bool json_write(const char *path, const cJSON *value);

/* Each fails, naming the field, where it is missing, of another type or out of range. */
[[nodiscard]] bool json_number(const cJSON *object, const char *name, double *value);
[[nodiscard]] bool json_integer(const cJSON *object, const char *name, int lowest, int highest,
                                int *value);
[[nodiscard]] bool json_text(const cJSON *object, const char *name, const char **value);
