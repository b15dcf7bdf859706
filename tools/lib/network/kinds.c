#include "network/kinds.h"

static shape widened(const layer *of) {
    return (shape){of->input.height, of->input.width, of->width};
}

static shape halved(const layer *of) {
    return (shape){of->input.height / 2, of->input.width / 2, of->input.channels};
}

static shape flattened(const layer *of) {
    return (shape){1, 1, (int)shape_size(of->input)};
}

static shape one_pixel(const layer *of) {
    return (shape){1, 1, of->input.channels};
}

static int convolution_tensors(const network_plan *, const layer *of,
                               tensor parts[MAX_LAYER_TENSORS]) {
    const tensor_role role = of->inputs[0] ? ROLE_FILTERS : ROLE_FIRST_FILTERS;
    const int width = of->width;
    parts[TENSOR_FILTERS] = (tensor){"filters", role, UPDATE_MUON, 9, of->input.channels, width, 0};
    parts[TENSOR_SCALE] = (tensor){"scale", ROLE_SCALE, UPDATE_SGD, 1, 1, width, 0};
    parts[TENSOR_SHIFT] = (tensor){"shift", ROLE_SHIFT, UPDATE_SGD, 1, 1, width, 0};
    parts[TENSOR_MEAN] = (tensor){"mean", ROLE_MEAN, UPDATE_AVERAGE, 1, 1, width, 0};
    parts[TENSOR_VARIANCE] = (tensor){"variance", ROLE_VARIANCE, UPDATE_AVERAGE, 1, 1, width, 0};
    return TENSOR_VARIANCE + 1;
}

static int dense_tensors(const network_plan *plan, const layer *of,
                         tensor parts[MAX_LAYER_TENSORS]) {
    const layer *source = &plan->layers[of->inputs[0]];
    const shape taken = source->kind == LAYER_FLATTEN ? source->input : of->input;
    const tensor_role role = of->kind == LAYER_DENSE ? ROLE_DENSE : ROLE_CLASSIFIER;
    parts[TENSOR_WEIGHT] = (tensor){
        "weight", role, UPDATE_SGD, taken.height * taken.width, taken.channels, of->width, 0};
    parts[TENSOR_BIAS] = (tensor){"bias", ROLE_BIAS, UPDATE_SGD, 1, 1, of->width, 0};
    return TENSOR_BIAS + 1;
}

const kind_of_layer KINDS_OF_LAYER[LAYER_KINDS] = {
    [LAYER_IMAGES] = {"images", 0, IMAGES, 0, nullptr, nullptr},
    [LAYER_CONVOLUTION] = {"convolution", IMAGES | FEATURE_MAP, FEATURE_MAP, MAX_WIDTH, widened,
                           convolution_tensors},
    [LAYER_MAX_POOL] = {"max_pool", FEATURE_MAP, FEATURE_MAP, 0, halved, nullptr},
    [LAYER_FLATTEN] = {"flatten", FEATURE_MAP, VECTOR, 0, flattened, nullptr},
    [LAYER_GLOBAL_MAX] = {"global_max", FEATURE_MAP, VECTOR, 0, one_pixel, nullptr},
    [LAYER_DENSE] = {"dense", VECTOR, VECTOR, MAX_DENSE, widened, dense_tensors},
    [LAYER_CLASSIFIER] = {"classifier", VECTOR, LOGITS, MAX_CLASSES, widened, dense_tensors},
};
