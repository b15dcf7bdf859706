/* The safetensors container: the size of a JSON header, the header, then the tensors' bytes. */
#pragma once

#include "data/mapping.h"
#include "model/metadata.h"
#include "network/tensors.h"

/* Writes the sizes that other programs know a tensor by, and returns how many there are:
 * (3, 3, inputs, filters), (inputs, outputs) or (outputs). */
int tensor_sizes(const tensor *of, int sizes[4]);

[[nodiscard]] bool safetensors_write(const char *path, const metadata *about,
                                     const tensor_list *list, const float *weights);

typedef struct {
    metadata about;
    mapping header, body; /* inside the file */
} safetensors;

/* Call `safetensors_free` also after a failure. */
[[nodiscard]] bool safetensors_parse(safetensors *parsed, mapping file);
void safetensors_free(safetensors *parsed);

/* The listed tensors, in whatever order the file has them, as one new array; or nullptr. */
[[nodiscard]] float *safetensors_gather(const safetensors *parsed, const tensor_list *list);
