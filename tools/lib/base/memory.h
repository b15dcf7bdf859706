/* Allocation that succeeds or ends the program. Release each result with `free`. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* An array of texts that ends with nullptr. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* Zeroed room for `count` items. */
[[nodiscard, gnu::returns_nonnull]] void *allocate(size_t count, size_t item_bytes);

/* Resizes `items`, which may be nullptr. New room is not zeroed. */
[[nodiscard, gnu::returns_nonnull]] void *reallocate(void *items, size_t count, size_t item_bytes);

/* Grows an array of `count` items that only this function has sized; it starts as nullptr. */
[[nodiscard]] static inline void *with_room_for_one_more(void *items, int count,
                                                         size_t item_bytes) {
    const bool full = (count & (count - 1)) == 0; /* the room doubles at each power of two */
    return full ? reallocate(items, 2 * (size_t)count + 1, item_bytes) : items;
}

/* A new string, formatted as by printf. */
[[nodiscard, gnu::returns_nonnull]] char *text_format(const char *format, ...) PRINTF_LIKE;
