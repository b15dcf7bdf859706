/* Feature maps, and the passes between them and a convolution's sheets. A map keeps a convolution's
 * raw output. Normalisation, activation and the sum of a layer's inputs happen on the way into the
 * next sheet, and the batch's statistics on the way out of the last, so none of them is a pass over
 * memory of its own.
 *
 * N images, H x W pixels, C channels in G groups of LANES. */
#pragma once

#include "network/plan.h"
#include "train/cpu/convolution.h"

typedef struct {
    shape size;
    activation_kind activation;
    downsampling_kind downsampling; /* from the sheet to the values */
    shape sheet_size;
    uint8_t *chosen; /* like `values`: which of its window a pooled value is; only for training */
    cell *values;    /* (N, G, H, W, LANES) */
    cell *gradient;  /* likewise: of the loss by the normalised values */
    /* (C): the activation is that of scale * value + shift. */
    float *scale, *shift;
    /* (C): the gradient by the raw value is scale * gradient + slope * value + offset. */
    float *slope, *offset;
    /* (N, 2, C): forward, of value and value^2; backward, of gradient and gradient * value. */
    float *sums;
    bool has_gradient; /* a reader has written its part in this step */
} map;

/* The maps whose activations are added. */
typedef struct {
    map *maps[MAX_LAYER_INPUTS];
    int count;
} map_sum;

/* Images `first` to `first + count - 1` of a map are images 0 to `count - 1` of a sheet. */
typedef struct {
    int first, count;
} image_span;

void activations_to_sheet(const sheet *to, const map_sum *from, image_span images);
void sheet_to_values(const map *to, const sheet *from, image_span images);

void raw_gradient_to_sheet(const sheet *to, const map *from, image_span images);

/* Takes the gradient of a sum back through each map's activation, and adds it to that map's. */
void sheet_to_gradients(const map_sum *to, const sheet *from, image_span images);

/* 2x2 max-pooling of one image's activations. `scratch` holds a plane: (H, W, LANES). */
void pool_forward(const map *pooled, const map_sum *from, int image, float *scratch);
void pool_backward(const map *pooled, const map_sum *to, int image, float *scratch);
