/* Pictures whose class is known by name, as the photo and Tiny-ImageNet readers find them. */
#pragma once

#include "data/collection.h"
#include "data/tree.h"

/* Part of a longer string. */
typedef struct {
    const char *text;
    int length;
} span;

typedef struct {
    int file;           /* in the tree */
    const char *source; /* its path below the data's own folder */
    span class_name;
    split_kind split;
    int label;
} labelled_picture;

/* Pictures are resized to `side` x `side` or, where that is 0, to their usual side up to `most`. */
typedef struct {
    int side, most;
} picture_size;

/* Sorts the pictures by class, adds the classes to `images`, and sets each label. Names that differ
 * only in letter case are one class, unless the training split has both. */
bool labelled_classify(labelled_picture *pictures, int count, collection *images);

/* Makes them the samples of `images`. Those that can't be decoded are left out. Where all are grey,
 * there is one channel. */
bool labelled_decode(const tree *files, const labelled_picture *pictures, int count,
                     picture_size size, collection *images);
