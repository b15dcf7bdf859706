/* The data set file: uint8 images that every trainer maps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/bounds.h"
#include "base/digest.h"
#include "base/shape.h"

/* A run of images in the file. */
typedef struct {
    int first, count;
} image_range;

/* The images lie in the order training, validation, test, each after a seeded shuffle, so that the
 * start of a split is a fair sample of it. */
typedef struct {
    shape image;
    int classes;
    char **class_names;
    image_range training, validation, test;
    const uint8_t *pixels;  /* (images, H, W, C) */
    const uint16_t *labels; /* (images) */
    float mean[MAX_CHANNELS], deviation[MAX_CHANNELS]; /* of the training split, from 0 to 255 */
    bool mirrors;                                      /* a mirrored image keeps its class */
    digest fingerprint;
} dataset;

/* Maps the file. Fails on a cut, altered or foreign one. */
bool dataset_open(dataset *data, const char *path);
void dataset_close(dataset *data);
