#include "train/cpu/matrix.h"

#include "train/cpu/product.h"

/* A thread takes a block of the result, and copies the factors' blocks into cache as cells. The
 * odd number of lines in a copy's row spreads its rows over the cache sets. */
constexpr int BLOCK_ROWS = 128;
constexpr int BLOCK_COLUMNS = 256;
constexpr int BLOCK_DEPTH = 128 * CELLS_PER_WORD;
constexpr int PANEL = 64;
constexpr int A_STRIDE = 128 + 16;
constexpr int B_PANEL = PANEL * BLOCK_DEPTH / CELLS_PER_WORD;
constexpr int A_FLOATS = 128 * A_STRIDE;
constexpr int B_FLOATS = B_PANEL * BLOCK_COLUMNS / PANEL;

const size_t MATRIX_SCRATCH_FLOATS = A_FLOATS + B_FLOATS;

static matrix block_of(matrix whole, int row, int column, int rows, int columns) {
    return (matrix){whole.values + (ptrdiff_t)row * whole.columns + column,
                    smaller(rows, whole.rows - row), smaller(columns, whole.columns - column)};
}

/* Depth runs down the rows. Each `PANEL` of columns starts `panel_step` words after the last. */
static void copy_down_rows(word *out, ptrdiff_t out_stride, ptrdiff_t panel_step, matrix block,
                           ptrdiff_t stride) {
    for (int row = 0; row < block.rows; row += CELLS_PER_WORD, out += out_stride) {
        const float *in = block.values + row * stride;
        const bool has_next = CELLS_PER_WORD > 1 && row + 1 < block.rows;
        for (int column = 0; column < block.columns; column += LANES) {
            vector rows[] = {load(in + column), has_next ? load(in + stride + column) : splat(0)};
            store(out + column / PANEL * panel_step + column % PANEL, words_of(rows));
        }
    }
}

static void copy_along_rows(word *out, matrix block, ptrdiff_t stride) {
    for (int row = 0; row < block.rows; row++, out += A_STRIDE)
        for (int column = 0; column < block.columns; column += LANES)
            store_cells((cell *)out + column, load(block.values + row * stride + column));
}

static void multiply_block(matrix out, matrix a, matrix b, bool transposed, int row, int column,
                           word *scratch) {
    const matrix result = block_of(out, row, column, BLOCK_ROWS, BLOCK_COLUMNS);
    word *a_copy = scratch, *b_copy = scratch + A_FLOATS;
    for (int depth = 0; depth < b.rows; depth += BLOCK_DEPTH) {
        const matrix b_block = block_of(b, depth, column, BLOCK_DEPTH, BLOCK_COLUMNS);
        copy_down_rows(b_copy, PANEL, B_PANEL, b_block, b.columns);
        if (transposed)
            copy_down_rows(a_copy, A_STRIDE, PANEL,
                           block_of(a, depth, row, BLOCK_DEPTH, BLOCK_ROWS), a.columns);
        else
            copy_along_rows(a_copy, block_of(a, row, depth, BLOCK_ROWS, BLOCK_DEPTH), a.columns);
        for (int panel = 0; panel < result.columns; panel += PANEL)
            multiply_cells(&(product){.c = result.values + panel,
                                      .c_row = out.columns,
                                      .a = a_copy,
                                      .a_row = transposed ? 1 : A_STRIDE,
                                      .a_depth = transposed ? A_STRIDE : 1,
                                      .b = b_copy + panel / PANEL * B_PANEL,
                                      .b_depth = PANEL,
                                      .rows = result.rows,
                                      .columns = smaller(PANEL, result.columns - panel),
                                      .depth = divide_up(b_block.rows, CELLS_PER_WORD),
                                      .adds = depth > 0});
    }
}

static void multiply(matrix out, matrix a, matrix b, bool transposed, const workers *team) {
#pragma omp parallel for collapse(2) num_threads(team->threads)
    for (int row = 0; row < out.rows; row += BLOCK_ROWS)
        for (int column = 0; column < out.columns; column += BLOCK_COLUMNS)
            multiply_block(out, a, b, transposed, row, column, own_scratch(team));
}

void matrix_multiply(matrix out, matrix a, matrix b, const workers *team) {
    multiply(out, a, b, false, team);
}

void matrix_multiply_transposed(matrix out, matrix a, matrix b, const workers *team) {
    multiply(out, a, b, true, team);
}
