/* Which pictures a model has learned from, so that they are never scored as if they were new. */
#pragma once

#include <stdint.h>

#include "base/shape.h"

/* The record takes 8 bytes a picture in a model's header, which the format limits to 100 MB. */
constexpr int MAX_SEEN_PICTURES = 8'000'000;

/* A 32-bit hash of each picture's pixels, as the model takes them. */
typedef struct {
    int count;        /* 0 if nothing is known */
    uint32_t *hashes; /* sorted; the owner frees them */
} seen_pictures;

/* Past MAX_SEEN_PICTURES, nothing is recorded. */
[[nodiscard]] seen_pictures seen_of(shape image, int count,
                                    const uint8_t *pixels); /* (count, H, W, C) */

bool seen_includes(const seen_pictures *seen, shape image, const uint8_t *pixels);

/* Eight hexadecimal digits a picture, in a new string. */
[[nodiscard]] char *seen_to_text(const seen_pictures *seen);
[[nodiscard]] bool seen_from_text(const char *text, seen_pictures *seen);
