/* Products of matrices too large for the cache: those of the dense layers. */
#pragma once

#include "train/cpu/vector.h"
#include "train/cpu/workers.h"

/* Row by row, without gaps. The columns are `padded`. */
typedef struct {
    float *values;
    int rows, columns;
} matrix;

extern const size_t MATRIX_SCRATCH_FLOATS;

/* out = a b */
void matrix_multiply(matrix out, matrix a, matrix b, const workers *team);

/* out = a' b */
void matrix_multiply_transposed(matrix out, matrix a, matrix b, const workers *team);
