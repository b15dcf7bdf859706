/* A file's bytes, mapped for reading. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} mapping;

/* Fails with the bare cause, such as "Permission denied". */
bool mapping_open(mapping *map, const char *path);

/* Part of an open file. `offset` is a multiple of the page size. */
bool mapping_of_part(mapping *map, int descriptor, int64_t offset, size_t size);

void mapping_close(mapping *map);
