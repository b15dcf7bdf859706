/* What pictures.so exports under the name `crow_decoder`. It is loaded at run time, so that the
 * tools start at once and build without libvips. Any thread may decode; failures give the cause. */
#pragma once

#include "base/shape.h"
#include "data/mapping.h"

typedef struct {
    bool (*start)(void);

    /* Reads only the header. Fails past MAX_PICTURE_PIXELS. */
    bool (*measure)(mapping file, shape *size);

    /* Upright, in 8-bit sRGB on white, and stretched to the height and width. */
    bool (*decode)(mapping file, int height, int width, uint8_t *rgb /* (H, W, 3) */);
} picture_decoder;
