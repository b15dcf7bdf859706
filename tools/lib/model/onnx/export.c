/* ONNX's convolutions keep channels first, so the graph turns the images at its two ends. It keeps
 * to what OpenCV 4.6 reads too: no Mean, no Gemm, and no MatMul with its constant first. */
#include "model/onnx/export.h"

#include <float.h>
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

/* Shrinks the last axis. That is linear, and its matrix (stored, shrunk) is read off the trainer's
 * own code, a pixel at a time. */
static const char *add_shrinking(graph *out, const char *label, int stored, int shrunk,
                                 const char *x) {
    const char *name;
    float *matrix = graph_constant(out, label, INTEGERS(stored, shrunk), &name);
    normaliser how =
        normaliser_of((shape){stored, 1, 1}, (shape){shrunk, 1, 1}, (float[]){0}, (float[]){1});
    for (int from = 0; from < stored; from++) {
        uint8_t pixels[MAX_IMAGE_SIDE] = {0};
        pixels[from] = 1;
        normalise_image(&how, pixels, matrix + (ptrdiff_t)from * shrunk);
    }
    return APPLY(out, "MatMul", x, name);
}

static const char *add_transpose(graph *out, integers order, const char *x) {
    x = APPLY(out, "Transpose", x);
    graph_set(out, "perm", order);
    return x;
}

static const char *copied(graph *out, const char *label, integers sizes, const float *values,
                          size_t count) {
    const char *name;
    memcpy(graph_constant(out, label, sizes, &name), values, count * sizeof *values);
    return name;
}

static const char *add_preprocessing(graph *out, const model *network, const char *x) {
    shape stored = network->image, input = network->plan.input;
    if (stored.height == input.height) {
        x = add_transpose(out, INTEGERS(0, 3, 1, 2), x);
    } else {
        x = add_transpose(out, INTEGERS(0, 3, 2, 1), x);
        x = add_shrinking(out, "shrink.rows", stored.height, input.height, x);
        x = add_transpose(out, INTEGERS(0, 1, 3, 2), x);
    }
    if (stored.width != input.width)
        x = add_shrinking(out, "shrink.columns", stored.width, input.width, x);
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
    return APPLY(state->out, "Add", APPLY(state->out, "MatMul", x, weight_name),
                 copied(state->out, bias->name, INTEGERS(bias->columns),
                        state->weights + bias->offset, tensor_size(bias)));
}

static const char *add_head(translation *state, bool has_dense, const char *x) {
    x = has_dense ? add_transpose(state->out, INTEGERS(0, 2, 3, 1), x)
                  : APPLY(state->out, "GlobalMaxPool", x);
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

static const char *scalar(graph *out, const char *label, float value) {
    return copied(out, label, INTEGERS(1), &value, 1);
}

static const char *add_mean(graph *out, const char *first, const char *second) {
    return APPLY(out, "Mul", APPLY(out, "Add", first, second), scalar(out, "half", 0.5f));
}

/* As `calibration_apply`. */
static const char *add_calibration(graph *out, calibration fitted, const char *x) {
    x = APPLY(out, "Log", APPLY(out, "Add", x, scalar(out, "calibration.floor", FLT_MIN)));
    x = APPLY(out, "Mul", x, scalar(out, "calibration.sharpness", 1 / fitted.temperature));
    return APPLY(out, "Softmax", x);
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
    const char *answer = add_network(out, network, x);
    if (network->mirrors)
        answer = add_mean(out, answer,
                          add_network(out, network, add_mirroring(out, plan->input.width, x)));
    if (network->calibration.temperature > 0)
        add_calibration(out, network->calibration, answer);

    metadata about = model_metadata(network);
    metadata_add(&about, "input", input.description);
    const bool written = graph_write(out, input, result, &about, path);
    metadata_free(&about);
    graph_free(out);
    return written;
}
