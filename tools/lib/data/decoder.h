/* What pictures.so exports under the name `crow_decoder`. It is loaded at run time, so that the
 * tools start at once and build without libvips. Any thread may decode; a failure's cause is right
 * only where no other thread did meanwhile. */
#pragma once

#include "data/mapping.h"
#include "data/raster.h"

typedef struct {
    bool (*start)(void);

    /* Reads all but the values. Fails past MAX_PICTURE_PIXELS. The type is 8-bit wherever the
     * format says which value is white. */
    bool (*measure)(mapping file, raster *header);

    /* Upright, in 8-bit sRGB on white, and stretched to the height and width. */
    bool (*decode)(mapping file, int height, int width, uint8_t *rgb /* (H, W, 3) */);

    /* Upright, and otherwise as the file has them. The caller frees the values. */
    bool (*read_values)(mapping file, raster *picture);

    /* Stretches 8-bit RGB as `decode` does. */
    bool (*resize)(const uint8_t *from, shape size, int height, int width, uint8_t *rgb);
} picture_decoder;
