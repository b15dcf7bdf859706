/* A network learns a rare class's few pictures by heart, and is then too shy of that class on new
 * pictures, even after a balanced training. Adding to the rare classes' logits undoes that.
 *
 * Each class's shift is proportional to the logarithm of how much rarer it is than the largest, as
 * in Menon et al.'s logit adjustment. So there is one number to fit, and a few pictures suffice. */
#pragma once

#include "stats/answers.h"

/* The shifts (classes), in a new array, with the lowest balanced cross-entropy on pictures that the
 * network did not learn from. `sizes` (classes) counts the pictures that it did learn from. The
 * shifts are 0 where the pictures give no reason for others, and never favour a larger class. */
[[nodiscard]] float *class_shift_fit(const answers *held_out, const int *sizes);

/* Changes each row as adding `shifts` to its logits would. */
void class_shift_apply(const float *shifts, float *probabilities, /* (count, classes) */
                       int count, int classes);
