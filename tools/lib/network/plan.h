/* The plan: a network as a list of layers. A space makes one from a genome, and the costs, the back
 * ends and the exporters know nothing else. Equal networks have equal plans. */
#pragma once

#include <stdint.h>

#include "base/bounds.h"
#include "base/shape.h"

constexpr int MAX_LAYERS = 96;
constexpr int MAX_LAYER_INPUTS = 10;

/* A network is the images, then layers that give feature maps, then one that turns a map into a
 * vector, and then a chain of dense layers that ends in the classifier. */
typedef enum : uint8_t {
    LAYER_IMAGES,
    LAYER_CONVOLUTION, /* padded 3x3 without bias, downsampling, batch normalisation, activation */
    LAYER_POINTWISE,   /* likewise, but 1x1 */
    LAYER_DEPTHWISE,   /* likewise 3x3, but of each channel by itself */
    LAYER_ADD,         /* the activation of its inputs' sum */
    LAYER_MAX_POOL,    /* 2x2; it drops an odd last row or column */
    LAYER_FLATTEN,     /* with the channels last */
    LAYER_GLOBAL_MAX,  /* each channel's maximum over the image */
    LAYER_GLOBAL_MEAN, /* each channel's mean */
    LAYER_DENSE,       /* with bias, ReLU and dropout */
    LAYER_CLASSIFIER,  /* with bias; it gives the logits */
    LAYER_KINDS
} layer_kind;

typedef enum : uint8_t {
    ACTIVATION_RELU,
    ACTIVATION_NONE,
    ACTIVATION_HARD_GELU, /* x * clamp(0.5 + HARD_GELU_SLOPE * x, 0, 1), which is close to GELU */
    ACTIVATION_KINDS
} activation_kind;

constexpr float HARD_GELU_SLOPE = 0.3f;

typedef enum : uint8_t {
    DOWNSAMPLING_NONE,
    DOWNSAMPLING_POOL,   /* as LAYER_MAX_POOL */
    DOWNSAMPLING_STRIDE, /* of 2; it keeps an odd last row or column */
    DOWNSAMPLING_KINDS
} downsampling_kind;

typedef struct {
    layer_kind kind;
    char name[24];              /* starts the names of its tensors, which seed their first values */
    int width;                  /* filters or units, for a kind that has them */
    activation_kind activation; /* of a convolution of any kind, or an addition */
    downsampling_kind downsampling; /* of a convolution of any kind */
    int input_count;
    uint8_t inputs[MAX_LAYER_INPUTS]; /* the earlier layers whose sum it takes, in rising order */

    /* `plan_add` sets these. A vector's shape is (1, 1, length). */
    shape input, output;
    int first_dropout_unit; /* its place among the plan's `dropout_units` */
} layer;

/* Holds nothing to release, and may be copied. */
typedef struct {
    shape input;
    int classes;
    double rate_factor; /* multiplies the recipe's learning rates */
    int dropout_units;  /* of all dense layers together */
    int layer_count;
    layer layers[MAX_LAYERS];
} network_plan;

/* Starts a plan whose layer 0 is the images. Fails on a size past its limit. */
[[nodiscard]] bool plan_begin(network_plan *plan, shape input, int classes, double rate_factor);

/* Appends a layer. One that names no inputs takes the layer before it. Fails, naming the layer,
 * where it does not fit its inputs. */
[[nodiscard]] bool plan_add(network_plan *plan, layer added);

/* Fails unless the last layer is the classifier, and every other one is read. */
[[nodiscard]] bool plan_end(const network_plan *plan);

/* The last layer that reads layer `index`, or `index` itself where none does. */
int plan_last_reader(const network_plan *plan, int index);

/* Whether it is a convolution of any kind. */
bool layer_convolves(const layer *of);

/* The first layer of a kind, or nullptr. */
const layer *plan_find(const network_plan *plan, layer_kind kind);

int plan_convolutions(const network_plan *plan);

/* Trainable parameters. */
int64_t plan_parameters(const network_plan *plan);

/* Of one image's forward pass: two for each multiply-add in convolutions and dense layers. */
int64_t plan_flops(const network_plan *plan);
