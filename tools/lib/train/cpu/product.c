#include "train/cpu/product.h"

constexpr int MOST_ROWS = 12;
constexpr int MOST_VECTORS = 4;

/* The part of C that stays in registers. The last three arguments are constants at each call. */
INLINE void register_tile(const product *of, int row, int column, int rows, int vectors,
                          bool cells) {
    float *c = of->c + row * of->c_row + column;
    const word *a = of->a + row * of->a_row, *b = of->b + column;
    const ptrdiff_t c_row = of->c_row, a_row = of->a_row;
    const ptrdiff_t a_depth = of->a_depth, b_depth = of->b_depth;
    vector sums[MOST_ROWS][MOST_VECTORS];
    UNROLLED for (int i = 0; i < rows; i++) {
        UNROLLED for (int j = 0; j < vectors; j++) {
            sums[i][j] = of->adds ? load(c + i * c_row + j * LANES) : splat(0);
        }
    }
    for (int left = of->depth; left > 0; left--, a += a_depth, b += b_depth) {
        UNROLLED for (int i = 0; i < rows; i++) {
            vector from_a = splat(a[i * a_row]);
            UNROLLED for (int j = 0; j < vectors; j++) {
                vector from_b = load(b + j * LANES);
                sums[i][j] = cells ? add_word_products(sums[i][j], from_a, from_b)
                                   : sums[i][j] + from_a * from_b;
            }
        }
    }
    UNROLLED for (int i = 0; i < rows; i++) {
        UNROLLED for (int j = 0; j < vectors; j++) {
            store(c + i * c_row + j * LANES, sums[i][j]);
        }
    }
}

/* As many panels of `vectors` as fit from `column` on. Returns the first column left over. */
INLINE int panels(const product *of, int column, int rows, int vectors, bool cells) {
    for (; column + vectors * LANES <= of->columns; column += vectors * LANES) {
        int row = 0;
        /* Eight rows go faster as two fours than as a six and two ones. */
        for (; row + rows <= of->rows && (rows != 6 || of->rows - row != 8); row += rows)
            register_tile(of, row, column, rows, vectors, cells);
        for (; row + 4 <= of->rows; row += 4)
            register_tile(of, row, column, 4, vectors, cells);
        for (; row < of->rows; row++)
            register_tile(of, row, column, 1, vectors, cells);
    }
    return column;
}

INLINE void multiply(const product *of, bool cells) {
    if (REGISTERS == 16) {
        panels(of, 0, 6, 2, cells);
        return;
    }
    int column = panels(of, 0, 6, 4, cells);
    column = panels(of, column, 8, 2, cells);
    panels(of, column, 12, 1, cells);
}

void multiply_floats(const product *of) {
    multiply(of, false);
}

void multiply_cells(const product *of) {
    multiply(of, true);
}

const word *words_down_rows(word *room, const cell *matrix, int rows, int columns) {
    if (CELLS_PER_WORD == 1)
        return (const word *)matrix;
    word *out = room;
    for (int row = 0; row < rows; row += 2, matrix += 2 * columns) {
        for (int column = 0; column < columns; column += LANES, out += LANES) {
            vector low = load_cells(matrix + column);
            vector high = row + 1 < rows ? load_cells(matrix + columns + column) : splat(0);
            store(out, (vector)((((vector_mask)low >> 16) & 0xffff) | (vector_mask)high));
        }
    }
    return room;
}

void transpose(float *out, ptrdiff_t out_stride, const float *in, ptrdiff_t in_stride, int rows,
               int columns) {
    constexpr int BAND = 8;
    for (int first = 0; first < rows; first += BAND) {
        int last = smaller(first + BAND, rows);
        for (int column = 0; column < columns; column++)
            for (int row = first; row < last; row++)
                out[column * out_stride + row] = in[row * in_stride + column];
    }
}
