/* One convolution, done a piece at a time. A piece is a few images, which stay in cache
 * from the pass that fills the piece to the pass that empties it. */
#pragma once

#include "base/shape.h"
#include "train/cpu/arena.h"
#include "train/cpu/vector.h"

/* The images of a piece, in the layout that suits the convolution. Channel c of a pixel is lane
 * c % LANES of group c / LANES. Strides count floats. */
typedef struct {
    float *values;
    ptrdiff_t image, group, row, pixel;
} sheet;

static inline sheet sheet_channels_last(float *values, shape of) {
    return (sheet){values, (ptrdiff_t)shape_size(of), LANES, (ptrdiff_t)of.width * of.channels,
                   of.channels};
}

static inline sheet sheet_of_planes(float *values, shape of) {
    const ptrdiff_t row = (ptrdiff_t)of.width * LANES;
    return (sheet){values, (ptrdiff_t)shape_size(of), of.height * row, row, LANES};
}

/* One thread's work on a convolution. */
typedef struct {
    sheet input, output;  /* backward, `output` holds the output's gradient */
    sheet input_gradient; /* backward only */
    int images;           /* set by the caller: 1 to `piece_images` */
    int pieces_done;      /* counted by the caller, from 0 */
    float *room;          /* the convolution's own */
} piece;

typedef enum { FORWARD, BACKWARD } direction;

typedef struct convolution convolution;

typedef struct {
    /* Takes in the filters, as tensors.h lays them out, for passes in one direction. */
    void (*prepare)(convolution *self, const float *filters, direction pass, int threads);

    /* Lays out a piece in `scratch_floats` of a thread's own memory, which may hold anything. */
    piece (*begin)(const convolution *self, float *scratch, direction pass);

    /* From `input` to `output`. */
    void (*forward)(const convolution *self, const piece *work);

    /* From `input` and `output` to `input_gradient`; adds to the piece's sum for the filters. */
    void (*backward)(const convolution *self, const piece *work);

    /* The filters' gradient, summed over the pieces since `begin`, in the filters' layout. */
    void (*finish)(const convolution *self, const piece *work, float *gradient);

    /* Releases what is not in the arena. May be nullptr. */
    void (*close)(convolution *self);
} convolution_calls;

/* The first member of each implementation's own struct. */
struct convolution {
    const convolution_calls *calls;
    shape input;
    int filters;
    int piece_images;
    size_t scratch_floats;
};

/* Channels and filters are `padded`. A build holds one 3x3 convolution: winograd.c or onednn.c. */
convolution *convolution_open(arena *memory, shape input, int filters);
convolution *pointwise_open(arena *memory, shape input, int filters);
convolution *depthwise_open(arena *memory, shape input);

/* For the network's first layer, whose few channels are not padded. The caller points
 * `input.values` at the images themselves, channels last. It gives no `input_gradient`. */
convolution *first_convolution_open(arena *memory, shape input, int filters);
