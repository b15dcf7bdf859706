/* A drawing, made by handing a script to gnuplot or Graphviz. */
#pragma once

#include "render/text.h"

typedef enum { SVG, PDF } picture_format;

/* Starts as {.format = ...}, and must not move while its script is open. */
typedef struct {
    picture_format format;
    FILE *script;
    char *source;
    size_t source_size;
    char *bytes; /* the drawing, with a NUL after it */
    size_t size;
} picture;

/* By the path's ending, .svg or .pdf. nullptr is SVG. */
[[nodiscard]] bool picture_format_of(const char *path, picture_format *format);

FILE *picture_open_script(picture *drawing);

/* Closes the script and runs `command`, which ends with nullptr, on it. Fails with the program's
 * complaint, or where it is not installed. The same script gives the same bytes. */
[[nodiscard]] bool picture_render(picture *drawing, const char *const *command);

void picture_release(picture *drawing);

/* Breaks `text` at spaces into lines of about `width` characters. Returns how many. */
int wrap_lines(phrase *text, int width);
