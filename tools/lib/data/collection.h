/* Labelled images as a reader finds them, before they are split and shuffled. */
#pragma once

#include <stdint.h>

#include "base/shape.h"
#include "data/notes.h"
#include "data/range.h"

typedef enum { SPLIT_TRAINING, SPLIT_VALIDATION, SPLIT_TEST, SPLIT_NONE } split_kind;

typedef struct {
    int label;
    split_kind split;   /* as the files have it; SPLIT_NONE once it is left out */
    int original;       /* the first sample that is in the same group, often itself */
    const char *source; /* its path inside DATA, or nullptr; not owned */
} sample;

/* What decides a sample's split, besides its pixels. Both are hashes. */
typedef struct {
    uint64_t content;    /* of its file's bytes; 0 where it has no file of its own */
    uint64_t group_name; /* 0 where no list gives it a group */
} sample_identity;

/* Starts as {0}. */
typedef struct {
    shape image;
    int classes, count;
    char **class_names;
    sample *samples;
    sample_identity *identities; /* in the order of reading */
    uint8_t *pixels;             /* (count, H, W, C) */
    pixel_range range;
    source_notes notes;
    bool photos; /* the user's own pictures: they may hold copies, and may grow in number */
} collection;

/* Appends `count` samples with unset pixels and labels. Fails past the limit. */
bool collection_grow(collection *images, size_t count, split_kind split);

/* Appends a class, named by the first `length` bytes of `name`. Fails past the limit. */
bool collection_add_class(collection *images, const char *name, size_t length);

/* Names classes by their numbers until there are `classes`. */
bool collection_number_classes(collection *images, int classes);

/* Records a file that isn't among the samples, or no longer. */
void collection_leave_out(collection *images, const char *source, const char *reason);

/* Samples with equal names stay in one split. An empty name is no group. */
void collection_set_group(collection *images, int index, const char *name, size_t length);

/* Lets a sample be known again under any name and at any size. Threads may set different samples at
 * once. */
void collection_set_content(collection *images, int index, const void *file_bytes, size_t size);

void collection_free(collection *images);

static inline uint8_t *collection_image(const collection *images, int index) {
    return images->pixels + (size_t)index * shape_size(images->image);
}
