/* Allocation that succeeds or ends the program. Release each result with `free`. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Zeroed room for `count` items. */
void *allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));

/* Resizes `items`, which may be nullptr. New room is not zeroed. */
void *reallocate(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

/* A new string, formatted as by printf. */
char *text_format(const char *format, ...) PRINTF_LIKE __attribute__((returns_nonnull));
