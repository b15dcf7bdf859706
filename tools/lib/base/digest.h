/* Content keys: a 128-bit xxHash, as hexadecimal text. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
    char text[33];
} digest;

digest digest_of(const void *bytes, size_t size);

static inline bool digest_equal(digest left, digest right) {
    return strcmp(left.text, right.text) == 0;
}
