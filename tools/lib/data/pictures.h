/* Picture files to pixels. Importing and predicting both go through here. */
#pragma once

#include "base/shape.h"
#include "data/tree.h"

typedef struct {
    const tree *files;
    int *indices; /* in `files` */
    int count;
} picture_list;

bool has_picture_name(const char *path);

/* The files that begin like a picture or are named like one. The caller frees `indices`. */
picture_list pictures_in(const tree *files);

/* The median shorter side, from a few headers. Fails if none can be read. */
[[nodiscard]] bool pictures_usual_side(picture_list pictures, int *side);

typedef struct {
    pixel_range levels; /* a deep picture's lowest and highest value; NaN for the others */
    bool is_float;
    uint64_t content; /* a hash of its file, or of its numbers in an array */
} picture_facts;

/* Decodes on every core, to one channel or three. Deep pixels are mapped by `range` before they are
 * resized. A picture that can't be decoded gets a new string in `faults` and the others nullptr;
 * the call itself fails only where there is no decoder. */
[[nodiscard]] bool pictures_to_pixels(picture_list pictures, shape image, pixel_range range,
                                      uint8_t *pixels,       /* (count, H, W, C) */
                                      char **faults,         /* (count) */
                                      picture_facts *facts); /* (count), or nullptr */

/* The same before the range is known, so deep pictures stay black. */
[[nodiscard]] bool pictures_survey(picture_list pictures, shape image, uint8_t *pixels,
                                   char **faults, picture_facts *facts /* (count) */);

/* Changes when a decoder is installed or replaced. It loads libvips. */
digest pictures_decoders(void);
