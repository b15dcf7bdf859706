#include "train/pixels.h"

normaliser normaliser_of(shape stored, shape input, const float *mean, const float *deviation) {
    normaliser how = {.stored = stored, .input = input};
    for (int c = 0; c < stored.channels; c++) {
        /* A channel that hardly varies is not blown up. */
        how.scale[c] = deviation[c] > 1 ? 1 / deviation[c] : 1;
        how.offset[c] = -mean[c] * how.scale[c];
    }
    return how;
}

/* Input pixel `index` covers the stored ones from `edge(index)` up to `edge(index + 1)`. */
static int edge(int index, int stored, int input) {
    return (2 * index * stored + input) / (2 * input);
}

static void shrink(const normaliser *how, const uint8_t *pixels, float *out) {
    const int channels = how->stored.channels, row = how->stored.width * channels;
    int lefts[MAX_IMAGE_SIDE + 1];
    for (int x = 0; x <= how->input.width; x++)
        lefts[x] = edge(x, how->stored.width, how->input.width);
    for (int y = 0; y < how->input.height; y++) {
        const int top = edge(y, how->stored.height, how->input.height);
        const int bottom = edge(y + 1, how->stored.height, how->input.height);
        for (int x = 0; x < how->input.width; x++) {
            const float share = 1 / (float)((bottom - top) * (lefts[x + 1] - lefts[x]));
            for (int c = 0; c < channels; c++) {
                int sum = 0;
                for (int i = top; i < bottom; i++)
                    for (int j = lefts[x]; j < lefts[x + 1]; j++)
                        sum += pixels[i * row + j * channels + c];
                *out++ = (float)sum * share * how->scale[c] + how->offset[c];
            }
        }
    }
}

void normalise_image(const normaliser *how, const uint8_t *pixels, float *input) {
    const size_t size = shape_size(how->input), channels = how->input.channels;
    if (size != shape_size(how->stored)) {
        shrink(how, pixels, input);
        return;
    }
    for (size_t c = 0; c < channels; c++) {
        const float scale = how->scale[c], offset = how->offset[c];
        for (size_t i = c; i < size; i += channels)
            input[i] = (float)pixels[i] * scale + offset;
    }
}

static int reflected(int at, int size) {
    if (at < 0)
        return -at;
    return at < size ? at : 2 * (size - 1) - at;
}

void move_image(float *out, const float *in, shape size, int down, int right, bool mirror) {
    int columns[MAX_IMAGE_SIDE];
    for (int x = 0; x < size.width; x++)
        columns[x] = reflected((mirror ? size.width - 1 - x : x) - right, size.width);
    for (int y = 0; y < size.height; y++, out += (ptrdiff_t)size.width * size.channels) {
        const float *row =
            in + (ptrdiff_t)reflected(y - down, size.height) * size.width * size.channels;
        for (int c = 0; c < size.channels; c++)
            for (int x = 0; x < size.width; x++)
                out[x * size.channels + c] = row[columns[x] * size.channels + c];
    }
}
