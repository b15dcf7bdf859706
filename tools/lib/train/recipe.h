/* The recipe: every choice of how to train, derived from the job. docs/training.md has the reasons.
 */
#pragma once

#include "train/trainer.h"

typedef struct {
    int batch;
    int64_t steps; /* each on a full batch; one epoch runs on into the next */
    float smoothing, dropout;
    bool mirrors;
    int shift;               /* most pixels by which an image moves each way */
    int erased;              /* side of a square that is blanked out */
    float blend;             /* the largest share of another image that is mixed into each */
    float rates[ROLE_COUNT]; /* at their highest */
} recipe;

/* How many of `images` each class has, in a new array. */
[[nodiscard]] int *class_sizes(const dataset *data, image_range images);

recipe recipe_for(const training *job);

/* The batch alone, which needs only the job's `batch`, `epochs` and `images`. */
int recipe_batch(const training *job);

void recipe_rules(const recipe *chosen, int64_t step, update_rule rules[ROLE_COUNT]);
