/* From a collection to a data set's three splits. */
#pragma once

#include "data/collection.h"
#include "data/dataset.h"

/* Keeps the splits that the files gave, and draws each missing one from the training images:
 * seeded, stratified, and with all copies of a picture together. Where given splits share a
 * picture, the later split keeps it. Fails where a class has too few images. */
bool split_assign(collection *images, uint64_t seed);

/* Puts the images in a data set's order, and drops those left out. The result borrows the pixels
 * and the class names; the caller frees its labels and groups. */
dataset split_arrange(collection *images, uint64_t seed);
