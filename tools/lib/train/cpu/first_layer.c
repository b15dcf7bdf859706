/* The first convolution has too few channels to fill a vector, so each pixel's 3x3 patch becomes a
 * row of a matrix, and the convolution one product. */
#include <string.h>

#include "train/cpu/convolution.h"
#include "train/cpu/product.h"

typedef struct {
    convolution base;
    const float *filters; /* (patch, filters) */
    int patch;            /* 9 * channels */
    size_t bordered_floats, patches_floats, gradient_floats;
} first_layer;

static void prepare(convolution *self, const float *filters, direction pass, int threads) {
    (void)pass, (void)threads;
    ((first_layer *)self)->filters = filters;
}

/* The room holds the image with a border of zeros, one row's patches, and the filters' gradient. */
static piece begin(const convolution *self, float *scratch, direction pass) {
    (void)pass;
    const first_layer *layer = (const first_layer *)self;
    size_t room = layer->bordered_floats + layer->patches_floats + layer->gradient_floats;
    memset(scratch, 0, room * sizeof *scratch);
    shape output = {self->input.height, self->input.width, self->filters};
    return (piece){.output = sheet_channels_last(scratch + room, output), .room = scratch};
}

static void copy_into_border(const convolution *self, const piece *work) {
    const int channels = self->input.channels;
    const size_t row = (size_t)self->input.width * channels;
    for (int y = 0; y < self->input.height; y++)
        memcpy(work->room + (y + 1) * (row + 2 * channels) + channels, work->input.values + y * row,
               row * sizeof(float));
}

/* Each vector spills past its third of a patch; the next one overwrites that. */
static const float *patches_of_row(const first_layer *layer, const piece *work, int y) {
    const int channels = layer->base.input.channels, width = layer->base.input.width;
    const ptrdiff_t row = (ptrdiff_t)(width + 2) * channels;
    float *patches = work->room + layer->bordered_floats, *out = patches;
    const float *in = work->room + y * row;
    for (int x = 0; x < width; x++, in += channels) {
        UNROLLED for (int dy = 0; dy < 3; dy++, out += 3 * channels) {
            UNROLLED for (int i = 0; i < 12; i += LANES) {
                store(out + i, load(in + dy * row + i));
            }
        }
    }
    return patches;
}

static void forward(const convolution *self, const piece *work) {
    const first_layer *layer = (const first_layer *)self;
    copy_into_border(self, work);
    for (int y = 0; y < self->input.height; y++)
        multiply_floats(&(product){.c = work->output.values + y * work->output.row,
                                   .c_row = self->filters,
                                   .a = patches_of_row(layer, work, y),
                                   .a_row = layer->patch,
                                   .a_depth = 1,
                                   .b = layer->filters,
                                   .b_depth = self->filters,
                                   .rows = self->input.width,
                                   .columns = self->filters,
                                   .depth = layer->patch});
}

static float *gradient_sum(const first_layer *layer, const piece *work) {
    return work->room + layer->bordered_floats + layer->patches_floats;
}

/* Rows past the patch's end make whole register tiles; `finish` drops them. */
static int gradient_rows(int patch) {
    return divide_up(patch, 4) * 4;
}

static void backward(const convolution *self, const piece *work) {
    const first_layer *layer = (const first_layer *)self;
    copy_into_border(self, work);
    for (int y = 0; y < self->input.height; y++)
        multiply_floats(&(product){.c = gradient_sum(layer, work),
                                   .c_row = self->filters,
                                   .a = patches_of_row(layer, work, y),
                                   .a_row = 1,
                                   .a_depth = layer->patch,
                                   .b = work->output.values + y * work->output.row,
                                   .b_depth = self->filters,
                                   .rows = gradient_rows(layer->patch),
                                   .columns = self->filters,
                                   .depth = self->input.width,
                                   .adds = true});
}

static void finish(const convolution *self, const piece *work, float *gradient) {
    const first_layer *layer = (const first_layer *)self;
    memcpy(gradient, gradient_sum(layer, work), sizeof(float) * layer->patch * self->filters);
}

convolution *first_convolution_open(arena *memory, shape input, int filters) {
    static const convolution_calls calls = {prepare, begin, forward, backward, finish, nullptr};
    constexpr int SPILL = 16;
    first_layer *layer = arena_take(memory, 1, sizeof *layer);
    layer->patch = 9 * input.channels;
    layer->bordered_floats =
        padded((input.height + 2) * (input.width + 2) * input.channels + SPILL);
    layer->patches_floats = padded(input.width * layer->patch + SPILL);
    layer->gradient_floats = (size_t)gradient_rows(layer->patch) * filters;
    size_t scratch = layer->bordered_floats + layer->patches_floats + layer->gradient_floats +
                     (size_t)input.height * input.width * filters;
    layer->base = (convolution){&calls, input, filters, 1, scratch};
    return &layer->base;
}
