/* A training's batches: the order of the images, their augmentation, and the dropout. A batch
 * follows from the seed and the step alone, so all networks see the same ones, also on resuming. */
#pragma once

#include "train/pixels.h"
#include "train/recipe.h"

/* The images to train on, class by class. A class that has none is left out. */
typedef struct {
    int classes;
    int *starts; /* (classes + 1), places in `images` */
    int *images;
} class_members;

typedef struct {
    const training *job;
    const recipe *recipe;
    normaliser normaliser;
    int *order; /* of the images in `epoch` */
    int64_t epoch;
    class_members members; /* in a balanced training */
    float *plain;          /* one image before augmentation */
    float *other;          /* the image that is blended in */
    float *images, *dropout;
    uint16_t *labels;
} batch_source;

batch_source batches_open(const training *job, const recipe *chosen);
void batches_close(batch_source *source);

/* Valid until the next call. */
batch batches_at(batch_source *source, int64_t step);
