/* A 3x3 convolution of each channel by itself. A group's nine taps stay in registers. */
#include <string.h>

#include "train/cpu/convolution.h"

typedef struct {
    convolution base;
    const float *filters; /* (9, C) */
} depthwise;

static void prepare(convolution *self, const float *filters, direction, int) {
    ((depthwise *)self)->filters = filters;
}

static size_t sheet_floats(shape of) {
    return (size_t)(of.height + 2) * (of.width + 2) * of.channels;
}

/* A plane for each group of channels, inside a border of zeros. */
static sheet bordered_sheet(float *values, shape of) {
    const ptrdiff_t row = (ptrdiff_t)(of.width + 2) * LANES;
    return (sheet){values + row + LANES, (ptrdiff_t)sheet_floats(of), (of.height + 2) * row, row,
                   LANES};
}

/* The room holds the filters' gradient. */
static piece begin(const convolution *self, float *scratch, direction) {
    const size_t floats = sheet_floats(self->input);
    memset(scratch, 0, self->scratch_floats * sizeof *scratch);
    return (piece){.input = bordered_sheet(scratch, self->input),
                   .output = bordered_sheet(scratch + floats, self->input),
                   .input_gradient = bordered_sheet(scratch + 2 * floats, self->input),
                   .room = scratch + 3 * floats};
}

INLINE ptrdiff_t tap_offset(const sheet *of, int tap) {
    return (tap / 3 - 1) * of->row + (tap % 3 - 1) * LANES;
}

/* The input's gradient is the same convolution, with the window turned by half a circle. */
INLINE void convolve(const convolution *self, const sheet *to, const sheet *from, bool turned) {
    const shape size = self->input;
    const float *filters = ((const depthwise *)self)->filters;
    for (int c = 0; c < size.channels; c += LANES) {
        vector taps[9];
        UNROLLED for (int tap = 0; tap < 9; tap++) {
            taps[tap] = load(filters + (turned ? 8 - tap : tap) * size.channels + c);
        }
        for (int y = 0; y < size.height; y++) {
            const ptrdiff_t start = c / LANES * from->group + y * from->row;
            const float *in = from->values + start;
            float *out = to->values + start;
            for (int x = 0; x < size.width; x++, in += LANES, out += LANES) {
                vector rows[3] = {};
                UNROLLED for (int tap = 0; tap < 9; tap++) {
                    rows[tap / 3] += taps[tap] * load(in + tap_offset(from, tap));
                }
                store(out, rows[0] + rows[1] + rows[2]);
            }
        }
    }
}

static void forward(const convolution *self, const piece *work) {
    convolve(self, &work->output, &work->input, false);
}

static void backward(const convolution *self, const piece *work) {
    const shape size = self->input;
    const sheet in = work->input;
    convolve(self, &work->input_gradient, &work->output, true);
    for (int c = 0; c < size.channels; c += LANES) {
        vector sums[9] = {};
        for (int y = 0; y < size.height; y++) {
            ptrdiff_t at = c / LANES * in.group + y * in.row;
            for (int x = 0; x < size.width; x++, at += LANES) {
                const vector gradient = load(work->output.values + at);
                UNROLLED for (int tap = 0; tap < 9; tap++) {
                    sums[tap] += gradient * load(in.values + at + tap_offset(&in, tap));
                }
            }
        }
        UNROLLED for (int tap = 0; tap < 9; tap++) {
            float *sum = work->room + tap * size.channels + c;
            store(sum, load(sum) + sums[tap]);
        }
    }
}

static void finish(const convolution *self, const piece *work, float *gradient) {
    memcpy(gradient, work->room, sizeof(float) * 9 * self->filters);
}

convolution *depthwise_open(arena *memory, shape input) {
    static const convolution_calls calls = {prepare, begin, forward, backward, finish, nullptr};
    depthwise *layer = arena_take(memory, 1, sizeof *layer);
    const size_t scratch = 3 * sheet_floats(input) + (size_t)9 * input.channels;
    layer->base = (convolution){&calls, input, input.channels, 1, scratch};
    return &layer->base;
}
