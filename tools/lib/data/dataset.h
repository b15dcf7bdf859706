/* The data set file: uint8 images that every trainer maps. docs/data.md gives its layout. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/bounds.h"
#include "base/digest.h"
#include "base/shape.h"
#include "data/mapping.h"

/* A run of images in the file. */
typedef struct {
    int first, count;
} image_range;

/* The images lie in the order training, validation, test, each after a seeded shuffle, so that the
 * start of a split is a fair sample of it. No split is empty. */
typedef struct {
    shape image;
    int classes;
    char **class_names; /* UTF-8 */
    image_range training, validation, test;
    const uint8_t *pixels;                             /* (images, H, W, C) */
    const uint16_t *labels;                            /* (images) */
    float mean[MAX_CHANNELS], deviation[MAX_CHANNELS]; /* of the training split, from 0 to 255 */
    bool mirrors;                                      /* a mirrored image keeps its class */
    bool photos;                                       /* not in an official format */
    digest fingerprint;                                /* of all the above */

    mapping file;
} dataset;

static inline int dataset_images(const dataset *data) {
    return data->test.first + data->test.count;
}

/* Maps the file. Fails on a cut or foreign one, and where anything but the pixels and the notes was
 * altered. Its cost doesn't grow with the pixels. */
bool dataset_open(dataset *data, const char *path);
void dataset_close(dataset *data);

/* The same for a mapped file, which `data` takes over. Close it also after a failure. */
bool dataset_parse(dataset *data, mapping file);

/* Reads what `dataset_open` doesn't, and fails if that was altered. */
bool dataset_verify(const dataset *data);

/* A new object, or nullptr if the notes were altered. "sources" has each image's path inside DATA,
 * in the file's order, and is empty for formats without paths. "left_out" has a "file" and a
 * "reason" for each picture that isn't in the data set. */
cJSON *dataset_notes(const dataset *data);

/* A new object with every field but the pixels, the labels and the fingerprint. */
cJSON *dataset_describe(const dataset *data);

/* Stores `data` in `folder` under a name that follows from its content. Returns the path or
 * nullptr.
 */
char *dataset_store(const dataset *data, const cJSON *notes, const char *folder);
