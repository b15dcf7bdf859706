/* Builds an ONNX graph of floats, and writes it. The builder owns all that it hands out. */
#pragma once

#include "model/metadata.h"

typedef struct graph graph;

/* Positive numbers of a shape, or any of an attribute. */
typedef struct {
    int count, values[4];
} integers;

#define INTEGERS(...) ((integers){sizeof((int[]){__VA_ARGS__}) / sizeof(int), {__VA_ARGS__}})

graph *graph_new(void);
void graph_free(graph *self);

/* Adds a constant, unless one has this label, and returns its values for the caller to fill. New
 * ones are zero. `*name` gets its name. */
float *graph_constant(graph *self, const char *label, integers sizes, const char **name);

/* Adds an operator on `inputs`, which end with nullptr, and returns the name of its result. */
const char *graph_apply(graph *self, const char *operation, const char *const *inputs);

#define APPLY(self, operation, ...) \
    graph_apply(self, operation, (const char *[]){__VA_ARGS__, nullptr})

/* Gives the last operator an attribute. */
void graph_set(graph *self, const char *attribute, integers values);

/* The input or the output. `sizes` follow a batch of any size. */
typedef struct {
    const char *name, *description;
    integers sizes;
} graph_port;

/* The last operator's result becomes the output. */
[[nodiscard]] bool graph_write(graph *self, graph_port input, graph_port result,
                               const metadata *about, const char *path);
