/* The JSON fields that data set files and model files share. Each reader names a faulty field. */
#pragma once

#include <cjson/cJSON.h>

void class_names_to_json(cJSON *object, char *const *names, int classes);

/* Copies of the names in "class_names", which must number `classes`; or nullptr. */
char **class_names_from_json(const cJSON *object, int classes);

/* `names` may be nullptr. */
void class_names_free(char **names, int classes);

/* "mean" and "deviation", with a number for each channel. */
void normalisation_to_json(cJSON *object, const float *mean, const float *deviation, int channels);
bool normalisation_from_json(const cJSON *object, float *mean, float *deviation, int channels);
