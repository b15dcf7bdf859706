#include "train/cpu/optimiser.h"

#include <math.h>
#include <string.h>

#include "train/cpu/product.h"

constexpr int SQUARE_MATRICES = 5;
constexpr int ROW_BLOCK = 96;

void optimiser_open(const parameter_set *set, workers *team) {
    for (const parameter *p = set->tensors; p < set->tensors + set->count; p++)
        if (p->listed.update == UPDATE_MUON)
            workers_need(team, p->size + (size_t)SQUARE_MATRICES * p->columns * p->columns);
}

/* Updates the velocity at `i`, and gives Nesterov's direction. */
INLINE vector direction_at(const parameter *p, size_t i, float momentum) {
    vector gradient = load(p->gradients + i);
    vector velocity = momentum * load(p->velocities + i) + gradient;
    /* A dead unit's velocity would decay into subnormal numbers, which are slow. */
    store(p->velocities + i, where((velocity > 1e-30f) | (velocity < -1e-30f), velocity));
    return gradient + momentum * velocity;
}

static void step_sgd(const parameter *p, update_rule rule, int threads) {
    const float kept = 1 - rule.rate * rule.decay;
#pragma omp parallel for num_threads(threads) if (p->size > 65536)
    for (size_t i = 0; i < p->size; i += LANES)
        store(p->weights + i,
              kept * load(p->weights + i) - rule.rate * direction_at(p, i, rule.momentum));
}

static void step_average(const parameter *p, update_rule rule) {
    for (size_t i = 0; i < p->size; i++)
        p->weights[i] += rule.rate * (p->gradients[i] - p->weights[i]);
}

static float norm(const float *values, size_t count) {
    vector squares = splat(0);
    for (size_t i = 0; i < count; i += LANES)
        squares += load(values + i) * load(values + i);
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += squares[lane];
    return sqrtf(sum);
}

/* out (rows, n) = a (rows, n) times b (n, n), or that added to it. */
static void multiply(float *out, const float *a, const float *b, int rows, int n, bool adds) {
    multiply_floats(&(product){out, a, b, n, n, 1, n, rows, n, n, adds});
}

/* X' X. It is symmetric, so each band of columns stops at the diagonal. */
static void gram_matrix(float *gram, const float *x, int rows, int n) {
    constexpr int BAND = 64;
    for (int first = 0; first < n; first += BAND) {
        const int columns = smaller(BAND, n - first);
        for (int row = 0; row < rows; row += ROW_BLOCK) {
            const float *block = x + (ptrdiff_t)row * n;
            multiply_floats(&(product){gram + first, block, block + first, n, 1, n, n,
                                       first + columns, columns, smaller(ROW_BLOCK, rows - row),
                                       row > 0});
        }
        transpose(gram + (ptrdiff_t)first * n, n, gram + first, n, first, columns);
    }
}

/* The matrix Q for which X Q is X orthogonalised. Every Newton-Schulz step multiplies X by a
 * polynomial of its Gram matrix, so the steps can run on the small square matrices alone. */
static float *orthogonaliser(float *squares, const float *x, int rows, int n) {
    const size_t size = (size_t)n * n;
    float *gram = squares, *factor = gram + size, *half = factor + size;
    float *total = half + size, *next = total + size;
    gram_matrix(gram, x, rows, n);
    for (int step = 0; step < MUON_STEPS; step++) {
        if (step > 0) {
            multiply(half, factor, gram, n, n, false);
            multiply(gram, half, factor, n, n, false);
        }
        multiply(factor, gram, gram, n, n, false);
        for (size_t i = 0; i < size; i++)
            factor[i] = MUON_B * gram[i] + MUON_C * factor[i];
        for (size_t i = 0; i < size; i += n + 1)
            factor[i] += MUON_A;
        if (step == 0)
            memcpy(next, factor, size * sizeof *next);
        else
            multiply(next, total, factor, n, n, false);
        float *previous = total;
        total = next, next = previous;
    }
    return total;
}

static void scale(float *values, size_t count, float factor) {
    for (size_t i = 0; i < count; i += LANES)
        store(values + i, factor * load(values + i));
}

static void step_muon(const parameter *p, update_rule rule, float *scratch) {
    const int rows = p->listed.blocks * p->rows, n = p->columns;
    float *x = scratch;
    for (size_t i = 0; i < p->size; i += LANES)
        store(x + i, direction_at(p, i, rule.momentum));
    scale(x, p->size, 1 / (norm(x, p->size) + MUON_EPSILON));
    float *q = orthogonaliser(scratch + p->size, x, rows, n);
    scale(q, (size_t)n * n, -rule.rate);
    scale(p->weights, p->size, sqrtf((float)p->listed.columns) / norm(p->weights, p->size));
    multiply(p->weights, x, q, rows, n, true);
}

void optimiser_step(const parameter_set *set, const update_rule rules[ROLE_COUNT],
                    const workers *team) {
    /* Last first, as the widest filters come last. */
#pragma omp parallel for num_threads(team->threads) schedule(dynamic)
    for (int i = set->count - 1; i >= 0; i--) {
        const parameter *p = &set->tensors[i];
        if (p->listed.update == UPDATE_MUON)
            step_muon(p, rules[p->listed.role], own_scratch(team));
    }
    for (const parameter *p = set->tensors; p < set->tensors + set->count; p++) {
        if (p->listed.update == UPDATE_SGD)
            step_sgd(p, rules[p->listed.role], team->threads);
        else if (p->listed.update == UPDATE_AVERAGE)
            step_average(p, rules[p->listed.role]);
    }
}
