/* A 1x1 convolution: the product of a piece's pixels with the filters, a block of pixels at a time.
 *
 * P pixels in a block, C input channels, K filters. */
#include <string.h>

#include "train/cpu/convolution.h"
#include "train/cpu/product.h"

constexpr int BLOCK_PIXELS = 96;
constexpr int PIECE_PIXELS = 192;

typedef struct {
    convolution base;
    word *filter_words; /* (C, K) forward, (K, C) backward */
    float *transposed;  /* (K, C) */
} pointwise;

typedef struct {
    cell *input, *output; /* (P, C) and (P, K) */
    word *input_words, *output_words;
    float *gradient; /* (C, K) */
} room;

static room room_of(const convolution *self, const piece *work) {
    const int in = BLOCK_PIXELS * self->input.channels, out = BLOCK_PIXELS * self->filters;
    float *words = work->room + in + out;
    return (room){(cell *)work->room, (cell *)(work->room + in), words, words + in,
                  words + in + out};
}

static void prepare(convolution *self, const float *filters, direction pass, int) {
    const pointwise *layer = (const pointwise *)self;
    const int depth = pass == FORWARD ? self->input.channels : self->filters;
    const int columns = pass == FORWARD ? self->filters : self->input.channels;
    if (pass == BACKWARD) {
        transpose(layer->transposed, columns, filters, depth, columns, depth);
        filters = layer->transposed;
    }
    word *out = layer->filter_words;
    for (int d = 0; d < depth; d += CELLS_PER_WORD)
        for (int c = 0; c < columns; c += LANES, out += LANES) {
            const float *in = filters + d * columns + c;
            store(out, words_of((vector[]){load(in), load(in + (CELLS_PER_WORD - 1) * columns)}));
        }
}

static piece begin(const convolution *self, float *scratch, direction) {
    const shape in = self->input, out = {in.height, in.width, self->filters};
    const size_t in_floats = self->piece_images * shape_size(in);
    float *output = scratch + 2 * in_floats;
    return (piece){.input = sheet_channels_last(scratch, in),
                   .input_gradient = sheet_channels_last(scratch + in_floats, in),
                   .output = sheet_channels_last(output, out),
                   .room = output + self->piece_images * shape_size(out)};
}

static void to_cells(cell *out, const float *in, int count) {
    for (int i = 0; i < count; i += LANES)
        store_cells(out + i, load(in + i));
}

static void multiply_by_filters(const convolution *self, float *out, const cell *in, int pixels,
                                int depth, int columns) {
    multiply_cells(&(product){.c = out,
                              .c_row = columns,
                              .a = (const word *)in,
                              .a_row = depth / CELLS_PER_WORD,
                              .a_depth = 1,
                              .b = ((const pointwise *)self)->filter_words,
                              .b_depth = columns,
                              .rows = pixels,
                              .columns = columns,
                              .depth = depth / CELLS_PER_WORD});
}

static void forward(const convolution *self, const piece *work) {
    const room parts = room_of(self, work);
    const int channels = self->input.channels, filters = self->filters;
    const int pixels = work->images * self->input.height * self->input.width;
    for (ptrdiff_t first = 0; first < pixels; first += BLOCK_PIXELS) {
        const int count = smaller(BLOCK_PIXELS, pixels - first);
        to_cells(parts.input, work->input.values + first * channels, count * channels);
        multiply_by_filters(self, work->output.values + first * filters, parts.input, count,
                            channels, filters);
    }
}

static void backward(const convolution *self, const piece *work) {
    const room parts = room_of(self, work);
    const int channels = self->input.channels, filters = self->filters;
    const int pixels = work->images * self->input.height * self->input.width;
    for (ptrdiff_t first = 0; first < pixels; first += BLOCK_PIXELS) {
        const int count = smaller(BLOCK_PIXELS, pixels - first);
        to_cells(parts.input, work->input.values + first * channels, count * channels);
        to_cells(parts.output, work->output.values + first * filters, count * filters);
        multiply_cells(
            &(product){.c = parts.gradient,
                       .c_row = filters,
                       .a = words_down_rows(parts.input_words, parts.input, count, channels),
                       .a_row = 1,
                       .a_depth = channels,
                       .b = words_down_rows(parts.output_words, parts.output, count, filters),
                       .b_depth = filters,
                       .rows = channels,
                       .columns = filters,
                       .depth = divide_up(count, CELLS_PER_WORD),
                       .adds = first || work->pieces_done});
        multiply_by_filters(self, work->input_gradient.values + first * channels, parts.output,
                            count, filters, channels);
    }
}

static void finish(const convolution *self, const piece *work, float *gradient) {
    memcpy(gradient, room_of(self, work).gradient,
           sizeof(float) * self->input.channels * self->filters);
}

convolution *pointwise_open(arena *memory, shape input, int filters) {
    static const convolution_calls calls = {prepare, begin, forward, backward, finish, nullptr};
    pointwise *layer = arena_take(memory, 1, sizeof *layer);
    const size_t channels = input.channels, pixels = (size_t)input.height * input.width;
    const int images = (int)larger(1, PIECE_PIXELS / pixels);
    layer->filter_words = arena_take(memory, channels * filters, sizeof(word));
    layer->transposed = arena_take(memory, channels * filters, sizeof(float));
    const size_t scratch = images * pixels * (2 * channels + filters) +
                           2 * BLOCK_PIXELS * (channels + filters) + channels * filters;
    layer->base = (convolution){&calls, input, filters, images, scratch};
    return &layer->base;
}
