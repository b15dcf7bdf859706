#include "data/arrays.h"

#include <stdlib.h>

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void convert(const raster *picture) {
    const pixel_range levels = raster_levels(picture), range = pixel_range_covering(&levels, 1);
    uint8_t *rgb = allocate(shape_size(picture->size), 3);
    raster_to_rgb(picture, range, rgb);
    free(rgb);
}

/* The first byte says how long the array of labels is; the array of pictures follows it. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size || bytes[0] >= size)
        return 0;
    npy_array labels = {}, pictures = {};
    array_set set = ARRAY_SET_EMPTY;
    if (npy_parse((mapping){bytes + 1, bytes[0]}, &labels) &&
        npy_parse((mapping){bytes + 1 + bytes[0], size - 1 - bytes[0]}, &pictures) &&
        arrays_add(&set, span_of("x"), &pictures, &labels, SPLIT_TRAINING))
        for (int i = 0; i < set.pictures.count; i++)
            convert(&set.pictures.rasters[i]);
    arrays_free(&set);
    npy_free(&pictures);
    npy_free(&labels);
    return 0;
}
