/* From stored pixels to a network's input. Training and prediction both go through here. */
#pragma once

#include <stdint.h>

#include "base/bounds.h"
#include "base/shape.h"

typedef struct {
    shape stored, input; /* where the input is smaller, each pixel is the mean of those it covers */
    float scale[MAX_CHANNELS], offset[MAX_CHANNELS];
} normaliser;

normaliser normaliser_of(shape stored, shape input, const float *mean, const float *deviation);

void normalise_image(const normaliser *how, const uint8_t *pixels, float *input);

/* Shifts an image by less than its size, and mirrors it left to right. Past its edges an image
 * goes on as its reflection. */
void move_image(float *out, const float *in, shape size, int down, int right, bool mirror);
