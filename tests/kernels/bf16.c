/* The bf16 convolution and matrix products against their definitions. With no ReLU or pool to tip,
 * only rounding is left. This file is compiled for any CPU, and linked with the bf16 objects. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "train/cpu/convolution.h"
#include "train/cpu/matrix.h"

#include "../unit/support/unit.h"

constexpr int BF16_LANES = 16;

constexpr double CONVOLUTION_ERROR = 0.02;
constexpr double PRODUCT_ERROR = 0.005;

static arena memory;

static void skip_without_bf16(void) {
    if (!__builtin_cpu_supports("avx512bf16"))
        skip();
}

static float *zeros(size_t count) {
    return arena_take(&memory, count, sizeof(float));
}

static float *noise(size_t count, int stream) {
    gsl_rng *rng = random_stream(1, "bf16", count, stream);
    float *values = zeros(count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)gsl_ran_flat(rng, -1, 1);
    gsl_rng_free(rng);
    return values;
}

static void assert_arrays_close(const float *found, const float *expected, size_t count,
                                double within) {
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        error += pow(found[i] - expected[i], 2);
        size += pow(expected[i], 2);
    }
    assert_true(error < within * within * size);
}

/* Between images with their channels last and a sheet, in either direction. */
static void copy(float *images, const sheet *with, shape size, int count, bool to_sheet) {
    for (int n = 0; n < count; n++)
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                for (int c = 0; c < size.channels; c++, images++) {
                    float *place = with->values + n * with->image + y * with->row +
                                   x * with->pixel + c / BF16_LANES * with->group + c % BF16_LANES;
                    *(to_sheet ? place : images) = *(to_sheet ? images : place);
                }
}

typedef struct {
    float *output, *input_gradient, *filter_gradient;
} results;

typedef struct {
    shape in, out;
    int images;
    float *input, *filters, *output_gradient;
} problem;

static results no_results(const problem *p) {
    return (results){zeros(p->images * shape_size(p->out)), zeros(p->images * shape_size(p->in)),
                     zeros((size_t)9 * p->in.channels * p->out.channels)};
}

static results by_definition(const problem *p) {
    const results r = no_results(p);
    const int width = p->in.width, height = p->in.height;
    for (int pixel = 0; pixel < p->images * height * width; pixel++)
        for (int tap = 0; tap < 9; tap++) {
            const int y = pixel / width % height + tap / 3 - 1, x = pixel % width + tap % 3 - 1;
            if (y < 0 || y >= height || x < 0 || x >= width)
                continue;
            for (int c = 0; c < p->in.channels; c++)
                for (int k = 0; k < p->out.channels; k++) {
                    int i = (pixel + (tap / 3 - 1) * width + tap % 3 - 1) * p->in.channels + c;
                    int o = pixel * p->out.channels + k;
                    int f = (tap * p->in.channels + c) * p->out.channels + k;
                    r.output[o] += p->input[i] * p->filters[f];
                    r.input_gradient[i] += p->output_gradient[o] * p->filters[f];
                    r.filter_gradient[f] += p->output_gradient[o] * p->input[i];
                }
        }
    return r;
}

static void run_pass(convolution *layer, const problem *p, direction pass, const results *r) {
    layer->calls->prepare(layer, p->filters, pass, 1);
    piece work = layer->calls->begin(layer, noise(layer->scratch_floats, 0), pass);
    for (int first = 0; first < p->images; first += work.images, work.pieces_done++) {
        work.images = smaller(layer->piece_images, p->images - first);
        const size_t in = first * shape_size(p->in), out = first * shape_size(p->out);
        copy(p->input + in, &work.input, p->in, work.images, true);
        if (pass == FORWARD) {
            layer->calls->forward(layer, &work);
            copy(r->output + out, &work.output, p->out, work.images, false);
        } else {
            copy(p->output_gradient + out, &work.output, p->out, work.images, true);
            layer->calls->backward(layer, &work);
            copy(r->input_gradient + in, &work.input_gradient, p->in, work.images, false);
        }
    }
    if (pass == BACKWARD)
        layer->calls->finish(layer, &work, r->filter_gradient);
}

static void convolutions_match_their_definition(void **state) {
    (void)state;
    skip_without_bf16();
    const shape inputs[] = {{28, 28, 16}, {14, 14, 32}, {7, 7, 80}, {3, 9, 16}};
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        problem p = {inputs[i], inputs[i], .images = 2 + 3 * i};
        p.out.channels = 16 * (i + 1);
        const size_t filters = (size_t)9 * p.in.channels * p.out.channels;
        p.input = noise(p.images * shape_size(p.in), 1);
        p.filters = noise(filters, 2);
        p.output_gradient = noise(p.images * shape_size(p.out), 3);
        convolution *layer = convolution_open(&memory, p.in, p.out.channels);
        const results found = no_results(&p), expected = by_definition(&p);
        run_pass(layer, &p, FORWARD, &found);
        run_pass(layer, &p, BACKWARD, &found);
        assert_arrays_close(found.output, expected.output, p.images * shape_size(p.out),
                            CONVOLUTION_ERROR);
        assert_arrays_close(found.input_gradient, expected.input_gradient,
                            p.images * shape_size(p.in), CONVOLUTION_ERROR);
        assert_arrays_close(found.filter_gradient, expected.filter_gradient, filters,
                            CONVOLUTION_ERROR);
        if (layer->calls->close)
            layer->calls->close(layer);
    }
}

static void products_match_their_definition(void **state) {
    (void)state;
    skip_without_bf16();
    constexpr int N = 261;
    constexpr int M = 272;
    constexpr int K = 304; /* each past a block, and N odd */
    const workers team = {1, MATRIX_SCRATCH_FLOATS, .scratch = noise(MATRIX_SCRATCH_FLOATS, 0)};
    const matrix a = {noise((size_t)N * M, 1), N, M}, b = {noise((size_t)M * K, 2), M, K};
    const matrix c = {noise((size_t)N * K, 3), N, K};
    float *ab = zeros((size_t)N * K), *ac = zeros((size_t)M * K), *found = zeros((size_t)M * K);
    for (int n = 0; n < N; n++)
        for (int m = 0; m < M; m++)
            for (int k = 0; k < K; k++) {
                ab[n * K + k] += a.values[n * M + m] * b.values[m * K + k];
                ac[m * K + k] += a.values[n * M + m] * c.values[n * K + k];
            }
    matrix_multiply((matrix){found, N, K}, a, b, &team);
    assert_arrays_close(found, ab, (size_t)N * K, PRODUCT_ERROR);
    matrix_multiply_transposed((matrix){found, M, K}, a, c, &team);
    assert_arrays_close(found, ac, (size_t)M * K, PRODUCT_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(convolutions_match_their_definition),
                                       cmocka_unit_test(products_match_their_definition)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
