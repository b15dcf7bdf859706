/* Labelled images as a reader finds them, before they are split and shuffled. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/shape.h"

typedef enum { SPLIT_TRAINING, SPLIT_VALIDATION, SPLIT_TEST, SPLIT_NONE } split_kind;

typedef struct {
    int label;
    split_kind split;   /* as the files have it; SPLIT_NONE once it is left out */
    int original;       /* the first sample that shows the same picture, often itself */
    const char *source; /* its path inside DATA, or nullptr; not owned */
} sample;

/* Starts as {0}. */
typedef struct {
    shape image;
    int classes, count;
    char **class_names;
    sample *samples;
    uint8_t *pixels; /* (count, H, W, C) */
    cJSON *left_out;
    bool photos;
} collection;

/* Appends `count` samples with unset pixels and labels. Fails past the limit. */
bool collection_grow(collection *images, size_t count, split_kind split);

/* Appends a class, named by the first `length` bytes of `name`. Fails past the limit. */
bool collection_add_class(collection *images, const char *name, size_t length);

/* Names classes by their numbers until there are `classes`. */
bool collection_number_classes(collection *images, int classes);

/* Records a file that isn't among the samples, or no longer. */
void collection_leave_out(collection *images, const char *source, const char *reason);

void collection_free(collection *images);

static inline uint8_t *collection_image(const collection *images, int index) {
    return images->pixels + (size_t)index * shape_size(images->image);
}

/* A copy that JSON can hold: each byte that isn't part of valid UTF-8 is written as %XX. */
char *valid_utf8(const char *text);
