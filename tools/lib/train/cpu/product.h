/* Matrix products whose factors lie in cache. All the back end's arithmetic ends up here. */
#pragma once

#include "train/cpu/vector.h"

/* C = A B. Strides count words. Each element is summed in the order of depth. */
typedef struct {
    float *c;      /* (rows, columns) */
    const word *a; /* (rows, depth) */
    const word *b; /* (depth, columns) */
    ptrdiff_t c_row, a_row, a_depth, b_depth;
    int rows, columns, depth; /* the columns are `padded` */
    bool adds;                /* to what C holds */
} product;

/* Each word is a float. */
void multiply_floats(const product *of);

/* Each word holds the cells of neighbouring depths. */
void multiply_cells(const product *of);

/* Turns a (rows, columns) matrix into words whose depth runs down its rows. Returns `room`, or the
 * matrix itself where a cell is a word. */
const word *words_down_rows(word *room, const cell *matrix, int rows, int columns);

/* Each stride is that of a row. */
void transpose(float *out, ptrdiff_t out_stride, /* (columns, rows) */
               const float *in, ptrdiff_t in_stride, int rows, int columns);
