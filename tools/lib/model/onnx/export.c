/* ONNX's convolutions keep channels first, so the graph turns the images at its two ends. */
#include "model/onnx/export.h"

#include <math.h>
#include <string.h>

#include "model/onnx/graph.h"
#include "train/pixels.h"
#include "train/tensors.h"

typedef struct {
    graph *out;
    const float *weights;
    const tensor *next; /* the first one not yet used */
} translation;

/* Shrinking is linear along each axis. Its matrix is read off the trainer's own code, a pixel at a
 * time: (shrunk, stored) to multiply from the left, or else (stored, shrunk). */
static const char *shrinking_matrix(graph *out, int stored, int shrunk, bool from_left) {
    const char *name;
    float *matrix =
        graph_constant(out, from_left ? "shrink.rows" : "shrink.columns",
                       from_left ? INTEGERS(shrunk, stored) : INTEGERS(stored, shrunk), &name);
    normaliser how =
        normaliser_of((shape){stored, 1, 1}, (shape){shrunk, 1, 1}, (float[]){0}, (float[]){1});
    for (int from = 0; from < stored; from++) {
        uint8_t pixels[MAX_IMAGE_SIDE] = {0};
        float shares[MAX_IMAGE_SIDE];
        pixels[from] = 1;
        normalise_image(&how, pixels, shares);
        for (int to = 0; to < shrunk; to++)
            matrix[from_left ? to * stored + from : from * shrunk + to] = shares[to];
    }
    return name;
}

static const char *copied(graph *out, const char *label, integers sizes, const float *values,
                          size_t count) {
    const char *name;
    memcpy(graph_constant(out, label, sizes, &name), values, count * sizeof *values);
    return name;
}

static const char *add_preprocessing(graph *out, const model *network, const char *x) {
    shape stored = network->image, input = network->plan.input;
    x = APPLY(out, "Transpose", x);
    graph_set(out, "perm", INTEGERS(0, 3, 1, 2));
    if (stored.height != input.height)
        x = APPLY(out, "MatMul", shrinking_matrix(out, stored.height, input.height, true), x);
    if (stored.width != input.width)
        x = APPLY(out, "MatMul", x, shrinking_matrix(out, stored.width, input.width, false));
    normaliser how = normaliser_of(stored, input, network->mean, network->deviation);
    integers sizes = INTEGERS(input.channels, 1, 1);
    x = APPLY(out, "Mul", x, copied(out, "input.scale", sizes, how.scale, input.channels));
    return APPLY(out, "Add", x, copied(out, "input.offset", sizes, how.offset, input.channels));
}

/* Batch normalisation is folded into the convolution. */
static const char *add_unit(translation *state, const char *x) {
    const tensor *unit = state->next;
    state->next += UNIT_TENSORS;
    const float *parts[UNIT_TENSORS];
    for (int part = 0; part < UNIT_TENSORS; part++)
        parts[part] = state->weights + unit[part].offset;
    int inputs = unit->rows, width = unit->columns;
    const char *filters_name, *bias_name;
    float *filters =
        graph_constant(state->out, unit->name, INTEGERS(width, inputs, 3, 3), &filters_name);
    float *bias = graph_constant(state->out, unit[UNIT_SHIFT].name, INTEGERS(width), &bias_name);
    for (int f = 0; f < width; f++) {
        float factor = parts[UNIT_SCALE][f] / sqrtf(parts[UNIT_VARIANCE][f] + NORM_EPSILON);
        bias[f] = parts[UNIT_SHIFT][f] - factor * parts[UNIT_MEAN][f];
        for (int i = 0; i < inputs; i++)
            for (int tap = 0; tap < 9; tap++)
                *filters++ = factor * parts[UNIT_FILTERS][(tap * inputs + i) * width + f];
    }
    x = APPLY(state->out, "Conv", x, filters_name, bias_name);
    graph_set(state->out, "kernel_shape", INTEGERS(3, 3));
    graph_set(state->out, "pads", INTEGERS(1, 1, 1, 1));
    return APPLY(state->out, "Relu", x);
}

static const char *add_sum(graph *out, const char *const *units, unit_set members) {
    const char *sum = nullptr;
    for (int u = 0; u < MAX_STAGE_UNITS; u++)
        if (members >> u & 1)
            sum = sum ? APPLY(out, "Add", sum, units[u]) : units[u];
    return sum;
}

static const char *add_stage(translation *state, const stage_plan *stage, const char *x) {
    const char *units[MAX_STAGE_UNITS] = {0};
    for (int u = 0; u < stage->unit_count; u++)
        units[u] = add_unit(state, u ? add_sum(state->out, units, stage->sources[u]) : x);
    x = APPLY(state->out, "MaxPool", add_sum(state->out, units, stage->pooled));
    graph_set(state->out, "kernel_shape", INTEGERS(2, 2));
    graph_set(state->out, "strides", INTEGERS(2, 2));
    return x;
}

static const char *add_dense(translation *state, const char *x) {
    const tensor *weight = state->next++, *bias = state->next++;
    integers sizes = INTEGERS(weight->blocks * weight->rows, weight->columns);
    const char *weight_name = copied(state->out, weight->name, sizes,
                                     state->weights + weight->offset, tensor_size(weight));
    return APPLY(state->out, "Gemm", x, weight_name,
                 copied(state->out, bias->name, INTEGERS(bias->columns),
                        state->weights + bias->offset, tensor_size(bias)));
}

static const char *add_head(translation *state, bool has_dense, const char *x) {
    x = APPLY(state->out, has_dense ? "Transpose" : "GlobalMaxPool", x);
    if (has_dense)
        graph_set(state->out, "perm", INTEGERS(0, 2, 3, 1));
    x = APPLY(state->out, "Flatten", x);
    if (has_dense)
        x = APPLY(state->out, "Relu", add_dense(state, x));
    return APPLY(state->out, "Softmax", add_dense(state, x));
}

/* A second call shares the first one's weights. */
static const char *add_network(graph *out, const model *network, const char *x) {
    tensor_list list;
    tensors_list(&network->plan, &list);
    translation state = {out, network->weights, list.tensors};
    for (int s = 0; s < network->plan.stage_count; s++)
        x = add_stage(&state, &network->plan.stages[s], x);
    return add_head(&state, network->plan.dense > 0, x);
}

static const char *add_mirroring(graph *out, int width, const char *x) {
    const char *name;
    float *reversal = graph_constant(out, "mirror", INTEGERS(width, width), &name);
    for (int column = 0; column < width; column++)
        reversal[column * width + width - 1 - column] = 1;
    return APPLY(out, "MatMul", x, name);
}

bool model_export_onnx(const model *network, const char *path) {
    const network_plan *plan = &network->plan;
    shape image = network->image;
    const graph_port input = {"pixels", "(batch, height, width, channels), RGB or grey, 0 to 255",
                              INTEGERS(image.height, image.width, image.channels)};
    const graph_port result = {"probabilities", "(batch, classes), in the order of class_names",
                               INTEGERS(plan->classes)};
    graph *out = graph_new();
    const char *x = add_preprocessing(out, network, input.name);
    const char *as_given = add_network(out, network, x);
    if (network->mirrors)
        APPLY(out, "Mean", as_given,
              add_network(out, network, add_mirroring(out, plan->input.width, x)));

    cJSON *metadata = model_metadata(network);
    cJSON_AddStringToObject(metadata, "input", input.description);
    bool written = graph_write(out, input, result, metadata, path);
    cJSON_Delete(metadata);
    graph_free(out);
    return written;
}
