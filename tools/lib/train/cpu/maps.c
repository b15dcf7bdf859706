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

INLINE vector hard_gelu_gate(vector x) {
    return minimum(splat(1), relu(0.5f + HARD_GELU_SLOPE * x));
}

INLINE vector activate(vector x, activation_kind activation) {
    if (activation == ACTIVATION_HARD_GELU)
        return x * hard_gelu_gate(x);
    return activation == ACTIVATION_RELU ? relu(x) : x;
}

INLINE vector through_activation(vector gradient, vector x, activation_kind activation) {
    if (activation == ACTIVATION_HARD_GELU) {
        const vector gate = hard_gelu_gate(x);
        return gradient * (gate + where((gate > 0) & (gate < 1), HARD_GELU_SLOPE * x));
    }
    return activation == ACTIVATION_RELU ? where(x > 0, gradient) : gradient;
}

/* Calls an INLINE function with the map's activation as its last argument, and as a constant. */
#define FOR_ACTIVATION(map, function, ...)                                           \
    ((map)->activation == ACTIVATION_RELU   ? function(__VA_ARGS__, ACTIVATION_RELU) \
     : (map)->activation == ACTIVATION_NONE ? function(__VA_ARGS__, ACTIVATION_NONE) \
                                            : function(__VA_ARGS__, ACTIVATION_HARD_GELU))

INLINE void activate_plane(plane at, const map *from, bool adds, activation_kind kind) {
    const int height = from->size.height, width = from->size.width;
    const vector scale = load(from->scale + at.channel), shift = load(from->shift + at.channel);
    const cell *in = from->values + start_in(from, at);
    for (int y = 0; y < height; y++) {
        float *out = at.sheet + y * at.row;
        for (int x = 0; x < width; x++, in += LANES, out += at.pixel) {
            vector activation = activate(scale * stream_cells(in) + shift, kind);
            store(out, adds ? load(out) + activation : activation);
        }
    }
}

static void sum_activations(plane at, const map_sum *from) {
    FOR_ACTIVATION(from->maps[0], activate_plane, at, from->maps[0], false);
    for (int m = 1; m < from->count; m++)
        FOR_ACTIVATION(from->maps[m], activate_plane, at, from->maps[m], true);
}

void activations_to_sheet(const sheet *to, const map_sum *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < from->maps[0]->size.channels; c += LANES)
            sum_activations(plane_of(to, images, i, c), from);
}

/* As FOR_ACTIVATION, for the map's downsampling. */
#define FOR_DOWNSAMPLING(map, function, ...)                                               \
    ((map)->downsampling == DOWNSAMPLING_NONE   ? function(__VA_ARGS__, DOWNSAMPLING_NONE) \
     : (map)->downsampling == DOWNSAMPLING_POOL ? function(__VA_ARGS__, DOWNSAMPLING_POOL) \
                                                : function(__VA_ARGS__, DOWNSAMPLING_STRIDE))

typedef uint8_t byte_vector __attribute__((vector_size(sizeof(vector) / 4), aligned(1), may_alias));

/* The largest of a 2x2 window. `chosen`, unless it is nullptr, takes the place of the first such.
 */
INLINE vector pool_window(const float *corner, plane at, uint8_t *chosen) {
    const vector first = load(corner), third = load(corner + at.row);
    const vector top = maximum(first, load(corner + at.pixel));
    const vector bottom = maximum(third, load(corner + at.row + at.pixel));
    const vector_mask below = bottom > top;
    const vector_mask right = (below & (bottom > third)) | (~below & (top > first));
    if (chosen)
        *(byte_vector *)chosen = __builtin_convertvector((below & 2) | (right & 1), byte_vector);
    return maximum(top, bottom);
}

/* Each row is summed by itself, which rounds less and lets the rows overlap in the pipeline. */
INLINE void keep_plane(const map *to, plane at, downsampling_kind how) {
    const int height = to->size.height, width = to->size.width;
    const int step = how == DOWNSAMPLING_NONE ? 1 : 2;
    cell *out = to->values + start_in(to, at);
    uint8_t *chosen = to->chosen ? to->chosen + start_in(to, at) : nullptr;
    vector sum = splat(0), squares = splat(0);
    for (int y = 0; y < height; y++) {
        const float *in = at.sheet + step * y * at.row;
        vector row_sum = splat(0), row_squares = splat(0);
        for (int x = 0; x < width; x++, in += step * at.pixel, out += LANES) {
            vector value = how == DOWNSAMPLING_POOL ? pool_window(in, at, chosen) : load(in);
            chosen = chosen ? chosen + LANES : nullptr;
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
            FOR_DOWNSAMPLING(to, keep_plane, to, plane_of(from, images, i, c));
}

static void clear_plane(plane at, shape size) {
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            store(at.sheet + y * at.row + x * at.pixel, splat(0));
}

INLINE void scatter_to_window(float *corner, plane at, const uint8_t *chosen, vector gradient) {
    const vector_mask places = __builtin_convertvector(*(const byte_vector *)chosen, vector_mask);
    UNROLLED for (int i = 0; i < 4; i++) {
        store(corner + i / 2 * at.row + i % 2 * at.pixel, where(places == i, gradient));
    }
}

INLINE void raw_gradient_plane(plane at, const map *from, downsampling_kind how) {
    const int step = how == DOWNSAMPLING_NONE ? 1 : 2;
    const shape full = from->sheet_size;
    if (how == DOWNSAMPLING_STRIDE || (how == DOWNSAMPLING_POOL && (full.height | full.width) % 2))
        clear_plane(at, full);
    const int height = from->size.height, width = from->size.width;
    const vector scale = load(from->scale + at.channel), slope = load(from->slope + at.channel);
    const vector offset = load(from->offset + at.channel);
    const cell *value = from->values + start_in(from, at);
    const cell *gradient = from->gradient + start_in(from, at);
    for (int y = 0; y < height; y++) {
        float *out = at.sheet + step * y * at.row;
        for (int x = 0; x < width; x++, value += LANES, gradient += LANES, out += step * at.pixel) {
            const vector raw =
                offset + slope * stream_cells(value) + scale * stream_cells(gradient);
            if (how == DOWNSAMPLING_POOL)
                scatter_to_window(out, at, from->chosen + (value - from->values), raw);
            else
                store(out, raw);
        }
    }
}

void raw_gradient_to_sheet(const sheet *to, const map *from, image_span images) {
    for (int i = 0; i < images.count; i++)
        for (int c = 0; c < from->size.channels; c += LANES)
            FOR_DOWNSAMPLING(from, raw_gradient_plane, plane_of(to, images, i, c), from);
}

INLINE void gradient_plane(const map *to, plane at, bool adds, activation_kind kind) {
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
            vector gradient = through_activation(load(in), scale * value + shift, kind);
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
            FOR_ACTIVATION(to->maps[m], gradient_plane, to->maps[m], at, true);
        else
            FOR_ACTIVATION(to->maps[m], gradient_plane, to->maps[m], at, false);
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
