/* Builds an ONNX graph of floats, and writes it. The builder owns all that it hands out. */
#pragma once

#include "model/metadata.h"

typedef struct onnx_builder onnx_builder;

/* Positive numbers of a shape, or any of an attribute. */
typedef struct {
    int count, values[4];
} integers;

#define INTEGERS(...) ((integers){sizeof((int[]){__VA_ARGS__}) / sizeof(int), {__VA_ARGS__}})

onnx_builder *onnx_new(void);
void onnx_free(onnx_builder *self);

/* Adds a constant, unless one has this label, and returns its values for the caller to fill. New
 * ones are zero. `*name` gets its name. */
float *onnx_constant(onnx_builder *self, const char *label, integers sizes, const char **name);

/* Adds an operator on `inputs`, which end with nullptr, and returns the name of its result. */
const char *onnx_apply(onnx_builder *self, const char *operation, const char *const *inputs);

#define APPLY(self, operation, ...) \
    onnx_apply(self, operation, (const char *[]){__VA_ARGS__, nullptr})

/* Gives the last operator an attribute. */
void onnx_set(onnx_builder *self, const char *attribute, integers values);
void onnx_set_integer(onnx_builder *self, const char *attribute, int value);

/* The input or the output. `sizes` follow a batch of any size. */
typedef struct {
    const char *name, *description;
    integers sizes;
} onnx_port;

/* The last operator's result becomes the output. */
[[nodiscard]] bool onnx_write(onnx_builder *self, onnx_port input, onnx_port result,
                              const metadata *about, const char *path);
