/* Content keys: a 128-bit xxHash, as hexadecimal text. */
#pragma once

#include <stddef.h>

typedef struct {
    char text[33];
} digest;

digest digest_of(const void *bytes, size_t size);
