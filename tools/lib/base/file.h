/* Files that are whole or absent: written beside their place, synced, then renamed. */
#pragma once

#include <stddef.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path; /* nullptr where the stream is written directly */
    char *temporary;
} output;

/* Starts `path`, making its folders. nullptr or "-" is standard output. A device or a pipe is
 * written directly, and a link stays a link. */
[[nodiscard]] bool output_open(output *out, const char *path);

/* Puts the file in place; fails, leaving the old one, if any write to the stream failed. */
[[nodiscard]] bool output_commit(output *out);

/* Drops what was written. */
void output_abandon(output *out);

[[nodiscard]] bool file_write(const char *path, const void *bytes, size_t size);

/* The whole file with a NUL after it, or nullptr. "-" is standard input; `size` may be nullptr. */
[[nodiscard]] char *file_read(const char *path, size_t *size);

bool file_exists(const char *path);

/* Makes `path` and the folders above it. */
[[nodiscard]] bool folder_make(const char *path);
