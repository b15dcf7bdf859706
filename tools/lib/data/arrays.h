/* Pictures and labels in NumPy arrays, named as Keras or MedMNIST names them. */
#pragma once

#include "data/labelled.h"
#include "data/npy.h"

/* Starts as ARRAY_SET_EMPTY. The samples that come of it point into it. */
typedef struct {
    mapping files[SPLIT_NONE];
    npy_array arrays[SPLIT_NONE]; /* of pictures */
    tree pictures;                /* named as "x_train[12]" */
    labelled_picture *labelled;
    char **labels;
} array_set;

#define ARRAY_SET_EMPTY ((array_set){.pictures = TREE_EMPTY})

/* Whether the files are the members of an .npz, or a folder of nothing but such arrays. */
bool arrays_are_in(const tree *files);

[[nodiscard]] bool arrays_read(array_set *set, const tree *files, reading *job, collection *images);

/* Adds one split's pictures, whose array is called `name`, to the set. */
[[nodiscard]] bool arrays_add(array_set *set, span name, const npy_array *pictures,
                              const npy_array *labels, split_kind split);

void arrays_free(array_set *set);
