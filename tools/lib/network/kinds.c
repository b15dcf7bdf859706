#include "network/kinds.h"

const char *const ACTIVATION_NAMES[] = {"relu", "none", "hard_gelu"};
const char *const DOWNSAMPLING_NAMES[] = {"none", "pool", "stride"};

static int downsampled(int side, downsampling_kind how) {
    return how == DOWNSAMPLING_NONE ? side : (side + (how == DOWNSAMPLING_STRIDE)) / 2;
}

static shape widened(const layer *of) {
    return (shape){downsampled(of->input.height, of->downsampling),
                   downsampled(of->input.width, of->downsampling),
                   of->width ? of->width : of->input.channels};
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
    const int window = KINDS_OF_LAYER[of->kind].window, width = of->output.channels;
    parts[TENSOR_FILTERS] =
        of->kind == LAYER_DEPTHWISE
            ? (tensor){"filters", ROLE_DEPTHWISE, UPDATE_SGD, 9, 1, width, 0}
            : (tensor){"filters", role, UPDATE_MUON, window * window, of->input.channels, width, 0};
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
    [LAYER_IMAGES] = {"images", .gives = IMAGES},
    [LAYER_CONVOLUTION] = {"convolution", IMAGES | FEATURE_MAP, FEATURE_MAP, MAX_WIDTH, .window = 3,
                           .activates = true, widened, convolution_tensors},
    [LAYER_POINTWISE] = {"pointwise", FEATURE_MAP, FEATURE_MAP, MAX_WIDTH, .window = 1,
                         .activates = true, widened, convolution_tensors},
    [LAYER_DEPTHWISE] = {"depthwise", FEATURE_MAP, FEATURE_MAP, .window = 3, .activates = true,
                         widened, convolution_tensors},
    [LAYER_ADD] = {"add", FEATURE_MAP, FEATURE_MAP, .activates = true, widened},
    [LAYER_MAX_POOL] = {"max_pool", FEATURE_MAP, FEATURE_MAP, .output = halved},
    [LAYER_FLATTEN] = {"flatten", FEATURE_MAP, VECTOR, .output = flattened},
    [LAYER_GLOBAL_MAX] = {"global_max", FEATURE_MAP, VECTOR, .output = one_pixel},
    [LAYER_GLOBAL_MEAN] = {"global_mean", FEATURE_MAP, VECTOR, .output = one_pixel},
    [LAYER_DENSE] = {"dense", VECTOR, VECTOR, MAX_DENSE, .output = widened, dense_tensors},
    [LAYER_CLASSIFIER] = {"classifier", VECTOR, LOGITS, MAX_CLASSES, .output = widened,
                          dense_tensors},
};
