/* A gnuplot figure: data and variables from here, then one of the scripts under figures/. */
#pragma once

#include "render/picture.h"

/* Sets up a page of `width` by `height` pixels, with room below it for the caption, which may be
 * empty. Variables go to the stream that it returns. */
FILE *plot_start(picture *drawing, int width, int height, phrase caption);

void plot_text(FILE *script, const char *variable, const char *text);

/* A data block's rows. NaN is a gap. */
void plot_start_block(FILE *script, const char *name);
void plot_row(FILE *script, const double *values, int count);
void plot_end_block(FILE *script);

#define PLOT_ROW(script, ...) \
    plot_row(script, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

[[nodiscard]] bool plot_finish(picture *drawing, const char *script);

/* Declares the arrays `method`, `heading` and `axis`, and their size as `panels`. */
void plot_declare_panels(FILE *script, int count);

/* Sets each array's entry for `index`, which counts from 0, and from 1 in the script. */
void plot_name_panel(FILE *script, int index, const char *method, const char *heading,
                     const char *axis);
