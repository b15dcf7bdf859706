/* Picture files to pixels. Importing and predicting both go through here. */
#pragma once

#include "base/shape.h"
#include "data/tree.h"

typedef struct {
    const tree *files;
    int *indices; /* in `files` */
    int count;
} picture_list;

/* The files that begin like a picture or are named like one. The caller frees `indices`. */
picture_list pictures_in(const tree *files);

/* The median shorter side, from a few headers. Fails if none can be read. */
bool pictures_usual_side(picture_list pictures, int *side);

/* Decodes on every core, to one channel or three. A picture that can't be decoded gets a new string
 * in `faults` and the others nullptr; the call itself fails only where there is no decoder. */
bool pictures_decode(picture_list pictures, shape image, uint8_t *pixels, /* (count, H, W, C) */
                     char **faults);                                      /* (count) */
