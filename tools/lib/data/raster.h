/* A picture as plain numbers of any type: one of an array's, or a file with deep pixels. */
#pragma once

#include "base/shape.h"
#include "data/range.h"

/* As NumPy names it: the kind is 'u', 'i', 'f' or 'b' (boolean). In this machine's byte order. */
typedef struct {
    char kind;
    int bytes;
} number_type;

typedef struct {
    shape size;
    number_type type;
    const void *values; /* (H, W, C), or (C, H, W) where `planar`; need not be aligned */
    bool planar;
} raster;

static inline bool number_is_deep(number_type type) {
    return type.kind != 'u' || type.bytes != 1;
}

double number_at(number_type type, const void *values, size_t index);

/* The lowest and highest colour value, but for a few extreme ones, NaN and the infinities. */
pixel_range raster_levels(const raster *picture);

/* Maps deep values by `range`. One channel or two are grey, and more are colour. A second or fourth
 * channel is transparency, shown on white, unless its values are plainly something else. */
void raster_to_rgb(const raster *picture, pixel_range range, uint8_t *rgb /* (H, W, 3) */);
