/* From a collection to a data set's three splits. */
#pragma once

#include "data/dataset.h"
#include "data/ledger.h"

/* Keeps the splits that the files gave, and draws each missing one from the training images. With a
 * `ledger` it draws whole groups by lot, so that photos keep their splits as the set changes. With
 * nullptr it takes an exact share of each class from a shuffle, and ignores groups. Fails where a
 * class has too few images. */
[[nodiscard]] bool split_assign(collection *images, uint64_t seed, split_ledger *ledger);

/* Puts the images in a data set's order, and drops those left out. The result borrows the pixels
 * and the class names; the caller frees its labels and its groups, which it has only if `grouped`.
 */
dataset split_arrange(collection *images, uint64_t seed, bool grouped);
