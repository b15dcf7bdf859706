/* NumPy's .npy format: a header in Python's syntax, then the numbers. */
#pragma once

#include "data/mapping.h"
#include "data/raster.h"

constexpr int MAX_ARRAY_AXES = 4;

typedef struct {
    number_type type; /* the kind may also be 'U' or 'S': text of so many bytes */
    int axes;
    size_t sizes[MAX_ARRAY_AXES];
    const uint8_t *values; /* in C's order and this machine's bytes */
    uint8_t *rearranged;   /* owned, where the file has them otherwise; else they lie in the file */
} npy_array;

/* Fails with the bare cause. No axis of the result is empty. */
[[nodiscard]] bool npy_parse(mapping file, npy_array *array);
void npy_free(npy_array *array);
