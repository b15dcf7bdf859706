#include "train/cpu/maps.h"

#include <string.h>

/* One group of channels of one image: the unit of work of every pass here. */
typedef struct {
    int image, channel;
    float *sheet;
    ptrdiff_t row, pixel;
} plane;

static plane plane_of(const sheet *of, image_span images, int index, int channel) {
    float *start = of->values + index * of->image + channel / LANES * of->group;
    return (plane){images.first + index, channel, start, of->row, of->pixel};
}

static ptrdiff_t start_in(const map *of, plane at) {
    return ((ptrdiff_t)at.image * of->size.channels + at.channel) * of->size.height *
           of->size.width;
}

static float *sums_in(const map *of, plane at) {
    return of->sums + (ptrdiff_t)at.image * 2 * of->size.channels + at.channel;
}

/* Maps come from main memory, in runs too short for the processor to foresee. */
INLINE vector stream_cells(const cell *from) {
    constexpr int AHEAD_BYTES = 2048;
    __builtin_prefetch((const char *)from + AHEAD_BYTES);
    return load_cells(from);
}

INLINE void activate_plane(plane at, const map *from, bool adds) {
    const int height = from->size.height, width = from->size.width;
    const vector scale = load(from->scale + at.channel), shift = load(from->shift + at.channel);
    const cell *in = from->values + start_in(from, at);
    for (int y = 0; y < height; y++) {
        float *out = at.sheet + y * at.row;
        for (int x = 0; x < width; x++, in += LANES, out += at.pixel) {
            vector activation = relu(scale * stream_cells(in) + shift);
            store(out, adds ? load(out) + activation : activation);
        }
    }
}

static void sum_activations(plane at, const map_sum *from) {
    activate_plane(at, from->maps[0], false);
    for (int m = 1; m < from->count; m++)
        activate_plane(at, from->maps[m], true);
}

void activations_to_sheet(const sheet *to, const map_sum *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < from->maps[0]->size.channels; c += LANES)
            sum_activations(plane_of(to, images, i, c), from);
}

/* Each row is summed by itself, which rounds less and lets the rows overlap in the pipeline. */
static void keep_plane(const map *to, plane at) {
    const int height = to->size.height, width = to->size.width;
    cell *out = to->values + start_in(to, at);
    vector sum = splat(0), squares = splat(0);
    for (int y = 0; y < height; y++) {
        const float *in = at.sheet + y * at.row;
        vector row_sum = splat(0), row_squares = splat(0);
        for (int x = 0; x < width; x++, in += at.pixel, out += LANES) {
            vector value = load(in);
            store_cells(out, value);
            row_sum += value;
            row_squares += value * value;
        }
        sum += row_sum;
        squares += row_squares;
    }
    store(sums_in(to, at), sum);
    store(sums_in(to, at) + to->size.channels, squares);
}

void sheet_to_values(const map *to, const sheet *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < to->size.channels; c += LANES)
            keep_plane(to, plane_of(from, images, i, c));
}

static void raw_gradient_plane(plane at, const map *from) {
    const int height = from->size.height, width = from->size.width;
    const vector scale = load(from->scale + at.channel), slope = load(from->slope + at.channel);
    const vector offset = load(from->offset + at.channel);
    const cell *value = from->values + start_in(from, at);
    const cell *gradient = from->gradient + start_in(from, at);
    for (int y = 0; y < height; y++) {
        float *out = at.sheet + y * at.row;
        for (int x = 0; x < width; x++, value += LANES, gradient += LANES, out += at.pixel)
            store(out, offset + slope * stream_cells(value) + scale * stream_cells(gradient));
    }
}

void raw_gradient_to_sheet(const sheet *to, const map *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < from->size.channels; c += LANES)
            raw_gradient_plane(plane_of(to, images, i, c), from);
}

INLINE void gradient_plane(const map *to, plane at, bool adds) {
    const int height = to->size.height, width = to->size.width;
    const vector scale = load(to->scale + at.channel), shift = load(to->shift + at.channel);
    const cell *values = to->values + start_in(to, at);
    cell *out = to->gradient + start_in(to, at);
    float *sums = sums_in(to, at);
    vector sum = adds ? load(sums) : splat(0);
    vector products = adds ? load(sums + to->size.channels) : splat(0);
    for (int y = 0; y < height; y++) {
        const float *in = at.sheet + y * at.row;
        vector row_sum = splat(0), row_products = splat(0);
        for (int x = 0; x < width; x++, in += at.pixel, values += LANES, out += LANES) {
            vector value = load_cells(values);
            vector gradient = where(scale * value + shift > 0, load(in));
            store_cells(out, adds ? load_cells(out) + gradient : gradient);
            row_sum += gradient;
            row_products += gradient * value;
        }
        sum += row_sum;
        products += row_products;
    }
    store(sums, sum);
    store(sums + to->size.channels, products);
}

static void spread_gradient(const map_sum *to, plane at) {
    for (int m = 0; m < to->count; m++) {
        if (to->maps[m]->has_gradient)
            gradient_plane(to->maps[m], at, true);
        else
            gradient_plane(to->maps[m], at, false);
    }
}

void sheet_to_gradients(const map_sum *to, const sheet *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < to->maps[0]->size.channels; c += LANES)
            spread_gradient(to, plane_of(from, images, i, c));
}

INLINE vector window_maximum(const float *corner, ptrdiff_t row) {
    return maximum(maximum(load(corner), load(corner + LANES)),
                   maximum(load(corner + row), load(corner + row + LANES)));
}

void pool_forward(const map *pooled, const map_sum *from, int image, float *scratch) {
    const shape size = pooled->size;
    const ptrdiff_t row = (ptrdiff_t)from->maps[0]->size.width * LANES;
    for (int c = 0; c < size.channels; c += LANES) {
        const plane at = {image, c, scratch, row, LANES};
        sum_activations(at, from);
        cell *out = pooled->values + start_in(pooled, at);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++, out += LANES)
                store_cells(out, window_maximum(scratch + 2 * (y * row + x * LANES), row));
    }
}

/* Replaces a window by its gradient, which goes to the first of its largest values. */
INLINE void unpool_window(float *corner, ptrdiff_t row, vector gradient) {
    const vector largest = window_maximum(corner, row);
    UNROLLED for (int i = 0; i < 4; i++) {
        float *pixel = corner + i / 2 * row + i % 2 * LANES;
        vector_mask chosen = load(pixel) == largest;
        store(pixel, where(chosen, gradient));
        gradient = where(~chosen, gradient);
    }
}

void pool_backward(const map *pooled, const map_sum *to, int image, float *scratch) {
    const shape size = pooled->size, full = to->maps[0]->size;
    const ptrdiff_t row = (ptrdiff_t)full.width * LANES;
    for (int c = 0; c < size.channels; c += LANES) {
        const plane at = {image, c, scratch, row, LANES};
        sum_activations(at, to);
        const cell *in = pooled->gradient + start_in(pooled, at);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++, in += LANES)
                unpool_window(scratch + 2 * (y * row + x * LANES), row, load_cells(in));
        for (int y = 0; y < full.height && full.width % 2; y++)
            store(scratch + (y + 1) * row - LANES, splat(0));
        if (full.height % 2)
            memset(scratch + (full.height - 1) * row, 0, row * sizeof *scratch);
        spread_gradient(to, at);
    }
}
