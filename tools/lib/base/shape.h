#pragma once

#include <stddef.h>

/* Of an image or a feature map. In memory, channels come last. */
typedef struct {
    int height, width, channels;
} shape;

static inline size_t shape_size(shape of) {
    return (size_t)of.height * (size_t)of.width * (size_t)of.channels;
}
