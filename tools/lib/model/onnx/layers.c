#include "model/onnx/layers.h"

#include <math.h>
#include <string.h>

#include "network/kinds.h"

/* One layer on its way into the graph. */
typedef struct {
    onnx_builder *out;
    const float *weights; /* the whole network's */
    const layer *planned;
    const tensor *tensors; /* the layer's */
} translation;

const char *add_transpose(onnx_builder *out, integers order, const char *x) {
    x = APPLY(out, "Transpose", x);
    onnx_set(out, "perm", order);
    return x;
}

const char *add_values(onnx_builder *out, const char *label, integers sizes, const float *values,
                       size_t count) {
    const char *name;
    memcpy(onnx_constant(out, label, sizes, &name), values, count * sizeof *values);
    return name;
}

static const float *values_of(const translation *of, int part) {
    return of->weights + of->tensors[part].offset;
}

static const char *add_activation(const translation *of, const char *x) {
    if (of->planned->activation != ACTIVATION_HARD_GELU)
        return of->planned->activation == ACTIVATION_RELU ? APPLY(of->out, "Relu", x) : x;
    const float steeper = HARD_GELU_SLOPE / 0.2f; /* than HardSigmoid is by default */
    const char *factor = add_values(of->out, "hard_gelu.slope", INTEGERS(1), &steeper, 1);
    const char *gate = APPLY(of->out, "HardSigmoid", APPLY(of->out, "Mul", x, factor));
    return APPLY(of->out, "Mul", x, gate);
}

static const char *add_max_pool(const translation *of, const char *x) {
    x = APPLY(of->out, "MaxPool", x);
    onnx_set(of->out, "kernel_shape", INTEGERS(2, 2));
    onnx_set(of->out, "strides", INTEGERS(2, 2));
    return x;
}

/* The convolution whose filters are multiplied by `factors`, with a bias. */
static const char *add_filters(const translation *of, const float *factors, const float *bias,
                               const char *x) {
    const int inputs = of->tensors->rows, width = of->tensors->columns;
    const int side = KINDS_OF_LAYER[of->planned->kind].window;
    const int stride = of->planned->downsampling == DOWNSAMPLING_STRIDE ? 2 : 1;
    const float *stored = values_of(of, TENSOR_FILTERS);
    const char *name;
    float *filters =
        onnx_constant(of->out, of->tensors->name, INTEGERS(width, inputs, side, side), &name);
    for (int f = 0; f < width; f++)
        for (int i = 0; i < inputs; i++)
            for (int tap = 0; tap < side * side; tap++)
                *filters++ = factors[f] * stored[(tap * inputs + i) * width + f];
    x = APPLY(of->out, "Conv", x, name,
              add_values(of->out, of->tensors[TENSOR_SHIFT].name, INTEGERS(width), bias, width));
    onnx_set(of->out, "kernel_shape", INTEGERS(side, side));
    onnx_set(of->out, "pads", INTEGERS(side / 2, side / 2, side / 2, side / 2));
    onnx_set(of->out, "strides", INTEGERS(stride, stride));
    onnx_set_integer(of->out, "group", of->planned->input.channels / inputs);
    return x;
}

/* Batch normalisation is folded into the convolution. A negative factor would turn a pool's maximum
 * into a minimum, so there the signs are applied after the pool. */
static const char *add_convolution(const translation *of, const char *x) {
    const int width = of->tensors->columns;
    const bool pools = of->planned->downsampling == DOWNSAMPLING_POOL;
    float factors[MAX_WIDTH], bias[MAX_WIDTH], signs[MAX_WIDTH];
    bool any_negative = false;
    for (int f = 0; f < width; f++) {
        const float factor = values_of(of, TENSOR_SCALE)[f] /
                             sqrtf(values_of(of, TENSOR_VARIANCE)[f] + NORM_EPSILON);
        signs[f] = pools && factor < 0 ? -1 : 1;
        any_negative |= signs[f] < 0;
        factors[f] = signs[f] * factor;
        bias[f] =
            signs[f] * (values_of(of, TENSOR_SHIFT)[f] - factor * values_of(of, TENSOR_MEAN)[f]);
    }
    x = add_filters(of, factors, bias, x);
    if (pools)
        x = add_max_pool(of, x);
    if (any_negative)
        x = APPLY(of->out, "Mul", x,
                  add_values(of->out, of->tensors[TENSOR_SCALE].name, INTEGERS(width, 1, 1), signs,
                             width));
    return add_activation(of, x);
}

static const char *add_flatten(const translation *of, const char *x) {
    return APPLY(of->out, "Flatten", add_transpose(of->out, INTEGERS(0, 2, 3, 1), x));
}

static const char *add_global_max(const translation *of, const char *x) {
    return APPLY(of->out, "Flatten", APPLY(of->out, "GlobalMaxPool", x));
}

static const char *add_global_mean(const translation *of, const char *x) {
    return APPLY(of->out, "Flatten", APPLY(of->out, "GlobalAveragePool", x));
}

static const char *add_tensor(const translation *of, int part, integers sizes) {
    const tensor *added = &of->tensors[part];
    return add_values(of->out, added->name, sizes, values_of(of, part), tensor_size(added));
}

static const char *add_linear(const translation *of, const char *x) {
    const int inputs = of->tensors->blocks * of->tensors->rows, width = of->tensors->columns;
    x = APPLY(of->out, "MatMul", x, add_tensor(of, TENSOR_WEIGHT, INTEGERS(inputs, width)));
    return APPLY(of->out, "Add", x, add_tensor(of, TENSOR_BIAS, INTEGERS(width)));
}

static const char *add_dense(const translation *of, const char *x) {
    return APPLY(of->out, "Relu", add_linear(of, x));
}

static const char *(*const TRANSLATORS[LAYER_KINDS])(const translation *of, const char *x) = {
    [LAYER_CONVOLUTION] = add_convolution,
    [LAYER_POINTWISE] = add_convolution,
    [LAYER_DEPTHWISE] = add_convolution,
    [LAYER_ADD] = add_activation,
    [LAYER_GLOBAL_MEAN] = add_global_mean,
    [LAYER_MAX_POOL] = add_max_pool,
    [LAYER_FLATTEN] = add_flatten,
    [LAYER_GLOBAL_MAX] = add_global_max,
    [LAYER_DENSE] = add_dense,
    [LAYER_CLASSIFIER] = add_linear,
};

const char *add_layers(onnx_builder *out, const network_plan *plan, const float *weights,
                       const char *x) {
    tensor_list list;
    tensors_list(plan, &list);
    const char *outputs[MAX_LAYERS] = {x};
    for (int index = 1; index < plan->layer_count; index++) {
        const layer *each = &plan->layers[index];
        x = outputs[each->inputs[0]];
        for (int i = 1; i < each->input_count; i++)
            x = APPLY(out, "Add", x, outputs[each->inputs[i]]);
        const translation of = {out, weights, each, list.tensors + list.first_of_layer[index]};
        x = outputs[index] = TRANSLATORS[each->kind](&of, x);
    }
    return x;
}
