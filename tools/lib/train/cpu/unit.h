/* A unit over a whole batch: convolution, batch normalisation and ReLU. */
#pragma once

#include "train/cpu/maps.h"
#include "train/cpu/parameters.h"
#include "train/cpu/workers.h"

typedef struct {
    convolution *convolution;
    const parameter *tensors; /* UNIT_TENSORS of them */
    map_sum sources;          /* none for the first layer, which reads the images */
    map output;
    bool prepared; /* the convolution holds today's filters for the forward pass */
} unit;

/* Training normalises by the batch's statistics; otherwise the running ones serve. */
void unit_forward(unit *self, const batch *images, bool training, const workers *team);

/* Gives the gradients of the unit's tensors, and adds to those of its sources. `partial` holds
 * `unit_shares` copies of the filters. */
void unit_backward(unit *self, const batch *images, float *partial, const workers *team);

/* Into how many parts a batch is cut, for threads to take. */
int unit_shares(const unit *self, int images);
