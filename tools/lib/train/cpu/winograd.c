/* Convolution by F(4x4, 3x3): a 6x6 tile of the input gives a 4x4 tile of the output in 36
 * multiplications instead of 144. Each of the 36 points is a matrix product over a block of tiles.
 * The backward pass is the adjoint, so the output's gradient is transformed once for both uses.
 *
 * T tiles in a block, C input channels, K filters. */
#include <string.h>

#include "train/cpu/convolution.h"
#include "train/cpu/product.h"
#include "train/cpu/transforms.h"

constexpr int POINTS = 36;
constexpr int MOST_TILES = 128;

typedef struct {
    convolution base;
    int tiles_down, tiles_across, block_tiles;
    word *filter_points; /* (36, C, K) forward, (36, K, C) backward */
    float *transposed;   /* (9, K, C) */
    /* From one point to the next, in floats. */
    ptrdiff_t filter_step, slot_step, output_step, gradient_step;
    size_t input_floats, output_floats; /* of the sheets */
} winograd;

/* A piece's room. Point p's factor lies in slot p + 1 and its product goes to slot p, which the
 * product before has just brought into cache. */
typedef struct {
    float *slots;           /* (37, T, C or K) */
    float *output_points;   /* (36, T, K) cells */
    float *gradient_points; /* (36, C, K) */
    word *input_words, *output_words;
} room;

/* Where each tile of a block starts in the sheets. */
typedef struct {
    int count;
    ptrdiff_t input[MOST_TILES], output[MOST_TILES];
} block;

static room room_of(const winograd *w, const piece *work) {
    room parts = {.slots = work->room};
    parts.output_points = parts.slots + (POINTS + 1) * w->slot_step;
    parts.input_words = parts.output_points + POINTS * w->output_step;
    parts.output_words = parts.input_words + w->slot_step;
    parts.gradient_points = parts.output_words + w->slot_step;
    return parts;
}

static void prepare(convolution *self, const float *filters, direction pass, int threads) {
    const winograd *w = (const winograd *)self;
    const int depth = pass == FORWARD ? self->input.channels : self->filters;
    const int columns = pass == FORWARD ? self->filters : self->input.channels;
    const ptrdiff_t tap = (ptrdiff_t)depth * columns;
#pragma omp parallel for num_threads(threads)
    for (int first = 0; first < depth; first += 16) {
        for (int t = 0; t < 9 && pass == BACKWARD; t++)
            transpose(w->transposed + t * tap + first * columns, columns, filters + t * tap + first,
                      depth, columns, 16);
        const float *taps = pass == FORWARD ? filters : w->transposed;
        for (int d = first; d < first + 16; d += CELLS_PER_WORD) {
            for (int c = 0; c < columns; c += LANES) {
                vector points[CELLS_PER_WORD][6][6];
                UNROLLED for (int r = 0; r < CELLS_PER_WORD; r++) {
                    transform_square(points[r], taps + (d + r) * columns + c, 3 * tap, tap,
                                     filter_to_points, 3, 6);
                }
                word *out = w->filter_points + d / CELLS_PER_WORD * columns + c;
                FOR_SQUARE(i, j, 6) {
                    vector rows[] = {points[0][i][j], points[CELLS_PER_WORD - 1][i][j]};
                    store(out + (6 * i + j) * w->filter_step, words_of(rows));
                }
            }
        }
    }
}

/* Whole tiles, a plane for each group of channels. The sheet starts inside the border. */
static sheet tiled_sheet(const winograd *w, float *values, int channels, int border) {
    ptrdiff_t row = (ptrdiff_t)(4 * w->tiles_across + 2 * border) * LANES;
    ptrdiff_t group = (4 * w->tiles_down + 2 * border) * row;
    return (sheet){values + border * (row + LANES), channels / LANES * group, group, row, LANES};
}

static float *border_corner(const sheet *of) {
    return of->values - of->row - LANES;
}

static piece begin(const convolution *self, float *scratch, direction pass) {
    const winograd *w = (const winograd *)self;
    float *output = scratch + w->input_floats, *rest = output + w->output_floats;
    /* Nobody writes to the borders, nor to the parts of tiles that overhang the image. */
    memset(scratch, 0, (size_t)((pass == FORWARD ? output : rest) - scratch) * sizeof(float));
    return (piece){.input = tiled_sheet(w, scratch, self->input.channels, 1),
                   .output = tiled_sheet(w, output, self->filters, 0),
                   .input_gradient = tiled_sheet(w, rest, self->input.channels, 1),
                   .room = rest + w->input_floats};
}

static int tiles_in(const winograd *w, const piece *work) {
    return work->images * w->tiles_down * w->tiles_across;
}

static void find_block(block *tiles, const winograd *w, const piece *work, int first) {
    tiles->count = smaller(w->block_tiles, tiles_in(w, work) - first);
    int x = first % w->tiles_across, y = first / w->tiles_across % w->tiles_down;
    int image = first / w->tiles_across / w->tiles_down;
    for (int t = 0; t < tiles->count; t++) {
        tiles->input[t] = image * work->input.image + 4 * (y * work->input.row + x * LANES);
        tiles->output[t] = image * work->output.image + 4 * (y * work->output.row + x * LANES);
        if (++x == w->tiles_across && (x = 0, ++y == w->tiles_down))
            y = 0, image++;
    }
}

/* From the tiles of a sheet, `side` pixels wide, to (36, T, channels) cells. */
INLINE void tiles_to_points(float *points, ptrdiff_t step, const sheet *from, const float *corner,
                            const ptrdiff_t *starts, int count, int channels, transform *along,
                            int side) {
    const ptrdiff_t row = from->row, group = from->group;
    for (int t = 0; t < count; t++) {
        const float *in = corner + starts[t];
        for (int c = 0; c < channels; c += LANES, in += group) {
            vector square[6][6];
            transform_square(square, in, row, LANES, along, side, 6);
            FOR_SQUARE(i, j, 6) {
                store_cells((cell *)(points + (6 * i + j) * step) + t * channels + c, square[i][j]);
            }
        }
    }
}

/* From (36, T, channels) floats to the tiles of a sheet. Tiles of six overlap, and are added. */
INLINE void points_to_tiles(const float *points, ptrdiff_t step, const sheet *to, float *corner,
                            const ptrdiff_t *starts, int count, int channels, transform *along,
                            int side) {
    const ptrdiff_t row = to->row, group = to->group;
    for (int t = 0; t < count; t++) {
        float *out = corner + starts[t];
        for (int c = 0; c < channels; c += LANES, out += group) {
            vector square[6][6];
            transform_square(square, points + t * channels + c, 6 * step, step, along, 6, side);
            FOR_SQUARE(i, j, side) {
                float *pixel = out + i * row + j * LANES;
                store(pixel, side == 6 ? load(pixel) + square[i][j] : square[i][j]);
            }
        }
    }
}

static void transform_input(const winograd *w, const piece *work, const block *tiles) {
    tiles_to_points(work->room + w->slot_step, w->slot_step, &work->input,
                    border_corner(&work->input), tiles->input, tiles->count, w->base.input.channels,
                    input_to_points, 6);
}

/* (T, depth) cells times one point of the filters, into that point's slot. */
static void multiply_by_filters(const winograd *w, const piece *work, int point,
                                const float *factor, int tiles, int depth, int columns) {
    multiply_cells(&(product){.c = work->room + point * w->slot_step,
                              .c_row = columns,
                              .a = factor,
                              .a_row = depth / CELLS_PER_WORD,
                              .a_depth = 1,
                              .b = w->filter_points + point * w->filter_step,
                              .b_depth = columns,
                              .rows = tiles,
                              .columns = columns,
                              .depth = depth / CELLS_PER_WORD});
}

static void forward(const convolution *self, const piece *work) {
    const winograd *w = (const winograd *)self;
    block tiles;
    for (int first = 0; first < tiles_in(w, work); first += tiles.count) {
        find_block(&tiles, w, work, first);
        transform_input(w, work, &tiles);
        for (int p = 0; p < POINTS; p++)
            multiply_by_filters(w, work, p, work->room + (p + 1) * w->slot_step, tiles.count,
                                self->input.channels, self->filters);
        points_to_tiles(work->room, w->slot_step, &work->output, work->output.values, tiles.output,
                        tiles.count, self->filters, points_to_output, 4);
    }
}

static void add_filter_gradient(const winograd *w, const room *parts, int point, int tiles,
                                bool adds) {
    const int channels = w->base.input.channels, filters = w->base.filters;
    const cell *input = (const cell *)(parts->slots + (point + 1) * w->slot_step);
    const cell *output = (const cell *)(parts->output_points + point * w->output_step);
    multiply_cells(&(product){.c = parts->gradient_points + point * w->gradient_step,
                              .c_row = filters,
                              .a = words_down_rows(parts->input_words, input, tiles, channels),
                              .a_row = 1,
                              .a_depth = channels,
                              .b = words_down_rows(parts->output_words, output, tiles, filters),
                              .b_depth = filters,
                              .rows = channels,
                              .columns = filters,
                              .depth = divide_up(tiles, CELLS_PER_WORD),
                              .adds = adds});
}

static void backward(const convolution *self, const piece *work) {
    const winograd *w = (const winograd *)self;
    const room parts = room_of(w, work);
    float *gradient_corner = border_corner(&work->input_gradient);
    memset(gradient_corner, 0, sizeof(float) * work->images * work->input.image);
    block tiles;
    for (int first = 0; first < tiles_in(w, work); first += tiles.count) {
        find_block(&tiles, w, work, first);
        transform_input(w, work, &tiles);
        tiles_to_points(parts.output_points, w->output_step, &work->output, work->output.values,
                        tiles.output, tiles.count, self->filters, output_to_points, 4);
        for (int p = 0; p < POINTS; p++) {
            add_filter_gradient(w, &parts, p, tiles.count, first || work->pieces_done);
            multiply_by_filters(w, work, p, parts.output_points + p * w->output_step, tiles.count,
                                self->filters, self->input.channels);
        }
        points_to_tiles(parts.slots, w->slot_step, &work->input_gradient, gradient_corner,
                        tiles.input, tiles.count, self->input.channels, points_to_input, 6);
    }
}

static void finish(const convolution *self, const piece *work, float *gradient) {
    const winograd *w = (const winograd *)self;
    const float *points = room_of(w, work).gradient_points;
    const ptrdiff_t tap = (ptrdiff_t)self->input.channels * self->filters, step = w->gradient_step;
    for (ptrdiff_t at = 0; at < tap; at += LANES) {
        vector square[6][6];
        transform_square(square, points + at, 6 * step, step, points_to_filter, 6, 3);
        FOR_SQUARE(i, j, 3) {
            store(gradient + (3 * i + j) * tap + at, square[i][j]);
        }
    }
}

/* An odd number of cache lines, so that the 36 points fall in different cache sets. */
static ptrdiff_t spread(int floats) {
    return (ptrdiff_t)(divide_up(floats, 16) | 1) * 16;
}

convolution *convolution_open(arena *memory, shape input, int filters) {
    static const convolution_calls calls = {prepare, begin, forward, backward, finish, nullptr};
    winograd *w = arena_take(memory, 1, sizeof *w);
    const int channels = input.channels, widest = (int)larger(channels, filters);
    w->tiles_down = divide_up(input.height, 4);
    w->tiles_across = divide_up(input.width, 4);
    const int image_tiles = w->tiles_down * w->tiles_across;

    /* Narrow layers keep a small block in cache; wide ones need more tiles to repay the filters. */
    const int wanted = widest <= 64 ? 32 : 64;
    const int images = (int)larger(1, wanted / image_tiles);
    const int blocks = divide_up(images * image_tiles, wanted);
    w->block_tiles = divide_up(divide_up(images * image_tiles, blocks), 4) * 4;

    w->filter_step = spread(channels * filters / CELLS_PER_WORD);
    w->slot_step = spread(w->block_tiles * widest);
    w->output_step = spread(w->block_tiles * filters / CELLS_PER_WORD);
    w->gradient_step = spread(channels * filters);
    w->filter_points = arena_take(memory, POINTS * w->filter_step, sizeof(word));
    w->transposed = arena_take(memory, (size_t)9 * channels * filters, sizeof(float));
    w->input_floats =
        padded(images * (4 * w->tiles_down + 2) * (4 * w->tiles_across + 2) * channels);
    w->output_floats = (size_t)images * image_tiles * 16 * filters;
    size_t scratch = 2 * w->input_floats + w->output_floats + (POINTS + 3) * w->slot_step +
                     POINTS * (w->output_step + w->gradient_step);
    w->base = (convolution){&calls, input, filters, images, scratch};
    return &w->base;
}
