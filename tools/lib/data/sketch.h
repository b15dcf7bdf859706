/* What the search for copies keeps of a picture: a few landmarks to find candidates by, and two
 * small grey planes to check them with. Neither changes with brightness or contrast. */
#pragma once

#include <stdint.h>

#include "base/shape.h"

constexpr int SKETCH_SIDE = 48;
constexpr int MAX_LANDMARKS = 32;
constexpr int PATTERN_SIZE = 32;
constexpr int PATTERN_NORM = 127;

/* A light or dark blob, in the sketch's pixels. `pattern` describes its surroundings as seen at its
 * own size, angle and handedness, and so is the same in a turned, zoomed or mirrored copy. */
typedef struct {
    float x, y, size, angle;
    bool mirrored;
    int8_t pattern[PATTERN_SIZE];
} landmark;

/* One band of spatial frequencies, divided by its local strength so that faint texture counts about
 * as much as a bold outline. */
typedef struct {
    int8_t at[SKETCH_SIDE][SKETCH_SIDE];
} band;

typedef struct {
    band coarse, fine;
    landmark landmarks[MAX_LANDMARKS];
    int landmark_count; /* 0 for a picture that is too plain to tell from others */
} sketch;

void sketch_make(const uint8_t *pixels, /* (H, W, C) */
                 shape image, sketch *made);
