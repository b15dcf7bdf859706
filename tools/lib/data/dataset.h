/* The data set file: uint8 images that every trainer maps. docs/splits.md gives its layout. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/bounds.h"
#include "base/digest.h"
#include "base/shape.h"
#include "data/mapping.h"
#include "data/notes.h"
#include "data/range.h"

/* A run of images in the file. */
typedef struct {
    int first, count;
} image_range;

/* The images lie in the order training, validation, test, each after a seeded shuffle, so that the
 * start of a split is a fair sample of it. In the validation split, a group's images lie side by
 * side. No split is empty. */
typedef struct {
    shape image;
    int classes;
    char **class_names; /* UTF-8 */
    image_range training, validation, test;
    const uint8_t *pixels;  /* (images, H, W, C) */
    const uint16_t *labels; /* (images) */
    const uint32_t *groups; /* (images), or nullptr where each is alone; see `dataset_group` */
    pixel_range range;      /* of the source files' values that became 0 to 255 */
    float mean[MAX_CHANNELS], deviation[MAX_CHANNELS]; /* of the training split, from 0 to 255 */
    bool mirrors;                                      /* a mirrored image keeps its class */
    bool photos;                                       /* not in an official format */
    digest fingerprint;                                /* of all the above */

    mapping file;
} dataset;

static inline int dataset_images(const dataset *data) {
    return data->test.first + data->test.count;
}

/* Copies of a picture, and pictures that a list puts together, are one group. Its number is the
 * index of its first image. */
static inline int dataset_group(const dataset *data, int image) {
    return data->groups ? (int)data->groups[image] : image;
}

/* Whether the image's group also lies in an earlier split, so that a score should leave it out. */
static inline bool dataset_has_earlier_copy(const dataset *data, int image) {
    const int split_start = image >= data->test.first         ? data->test.first
                            : image >= data->validation.first ? data->validation.first
                                                              : 0;
    return dataset_group(data, image) < split_start;
}

/* How many images of `split` have one. It may be all of them. */
int dataset_earlier_copies(const dataset *data, image_range split);

/* How many images share their group with another. */
int dataset_grouped(const dataset *data);

/* Maps the file. Fails on a cut or foreign one, and where anything but the pixels and the notes was
 * altered. Its cost doesn't grow with the pixels. */
bool dataset_open(dataset *data, const char *path);
void dataset_close(dataset *data);

/* The same for a mapped file, which `data` takes over. Close it also after a failure. */
bool dataset_parse(dataset *data, mapping file);

/* Reads what `dataset_open` doesn't, and fails if that was altered. */
bool dataset_verify(const dataset *data);

/* Fails if they were altered. Free `notes` also then. */
[[nodiscard]] bool dataset_read_notes(const dataset *data, source_notes *notes);

/* A new object with every field but the pixels, the labels, the groups and the fingerprint. */
cJSON *dataset_to_json(const dataset *data);

/* Stores `data` in `folder` under a name that follows from its content. Returns the path or
 * nullptr.
 */
char *dataset_store(const dataset *data, const source_notes *notes, const char *folder);
