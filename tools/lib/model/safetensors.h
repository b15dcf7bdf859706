/* The safetensors container: the size of a JSON header, the header, then the tensors' bytes. */
#pragma once

#include <cjson/cJSON.h>

#include "data/mapping.h"
#include "train/tensors.h"

/* Writes the sizes that other programs know a tensor by, and returns how many there are:
 * (3, 3, inputs, filters), (inputs, outputs) or (outputs). */
int tensor_sizes(const tensor *of, int sizes[4]);

/* `metadata` is an object of texts. */
bool safetensors_write(const char *path, const cJSON *metadata, const tensor_list *list,
                       const float *weights);

typedef struct {
    cJSON *header; /* the caller deletes it */
    const cJSON *metadata;
    mapping body;
} safetensors;

bool safetensors_parse(safetensors *parsed, mapping file);

/* The listed tensors, in whatever order the file has them, as one new array; or nullptr. */
float *safetensors_gather(const safetensors *parsed, const tensor_list *list);
