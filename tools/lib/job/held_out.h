/* What a run can learn from the validation split: how surely it tells networks apart, and how much
 * of it the model must not train on. Copies count once, and copies of training images not at all.
 */
#pragma once

#include "data/dataset.h"

typedef struct {
    double chance; /* what always naming the commonest class scores */
    double trials; /* the number of independent images that would give a score as much noise */
} validation_facts;

/* For top-1, or for balanced accuracy. */
validation_facts validation_facts_of(const dataset *data, bool balanced);

/* How many images at the end of the validation split the model is calibrated on. They are whole
 * groups. A balanced model also takes the shift of its rare classes from them, so it needs a few
 * of each class. */
int held_out_count(const dataset *data, bool balanced);

/* Which of `images` have a copy in an earlier split, in a new array. */
[[nodiscard]] bool *earlier_copies_in(const dataset *data, image_range images);

/* Likewise for the validation split, but nullptr where that would leave nothing to choose by. */
[[nodiscard]] bool *left_out_of_validation(const dataset *data);
