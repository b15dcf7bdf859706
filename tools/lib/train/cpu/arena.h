/* An engine's memory: taken when it opens, on huge pages, and released all at once. */
#pragma once

#include <stddef.h>

typedef struct {
    struct arena_block *last;
    char *next;
    size_t left;
} arena;

/* Zeroed, and aligned to a cache line. */
void *arena_take(arena *memory, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

void arena_release(arena *memory);
