#include "search/surrogate.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

constexpr int LANES = 10;

/* The first of each is kept unless another is likelier by this much, in natural logarithms. */
static const kernel_mix MIXES[] = {
    {.traits = 0.8, .detail = 0.2},
    {.traits = 0.4, .genes = 0.4, .detail = 0.2},
    {.genes = 0.5, .detail = 0.5},
    {.levels = 0.95, .detail = 0.05},
};
constexpr double NOISES[] = {0.04, 0.2, 0.8};
constexpr double EVIDENCE_TO_CHANGE = 1;

/* The kernel's deviation in predictions. It is wider than the scores suggest, which explores more.
 */
constexpr double AMPLITUDE = 2.5;

static double kernel(const surrogate *model, likeness alike) {
    const kernel_mix *mix = &model->mix;
    return mix->traits * alike.traits + mix->levels * alike.levels +
           (mix->genes + mix->detail * alike.genes * alike.genes) * alike.genes;
}

static gsl_matrix_view used_factor(const surrogate *model) {
    return gsl_matrix_submatrix(model->factor, 0, 0, model->count, model->count);
}

/* Factors the model's kernel. Returns the log likelihood at the best amplitude, less a constant. */
static double factorise(surrogate *model, const likeness *pairs, const double *scores) {
    int count = model->count;
    gsl_matrix_view factor = used_factor(model);
    for (int row = 0; row < count; row++) {
        double *cells = gsl_matrix_ptr(model->factor, row, 0);
        for (int column = 0; column < row; column++)
            cells[column] = kernel(model, *pairs++);
        cells[row] = 1 + model->noise;
    }
    gsl_linalg_cholesky_decomp1(&factor.matrix); /* the noise keeps it positive definite */
    memcpy(model->whitened, scores, count * sizeof *scores);
    gsl_vector_view whitened = gsl_vector_view_array(model->whitened, count);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &factor.matrix, &whitened.vector);
    double likelihood = -count * log(gsl_blas_dnrm2(&whitened.vector) + 1e-9);
    for (int row = 0; row < count; row++)
        likelihood -= log(gsl_matrix_get(model->factor, row, row));
    return likelihood;
}

/* Chooses the mix, then the noise, and leaves the model factored. */
static void choose_likeliest(surrogate *model, const likeness *pairs, const double *scores) {
    double highest = factorise(model, pairs, scores) + EVIDENCE_TO_CHANGE;
    for (int index = 1; index < COUNT_OF(MIXES) + COUNT_OF(NOISES) - 1; index++) {
        surrogate rival = *model;
        if (index < COUNT_OF(MIXES))
            rival.mix = MIXES[index];
        else
            rival.noise = NOISES[index - COUNT_OF(MIXES) + 1];
        double likelihood = factorise(&rival, pairs, scores);
        if (likelihood > highest) {
            highest = likelihood;
            *model = rival;
        }
    }
    factorise(model, pairs, scores);
}

void surrogate_fit(surrogate *model, const search_space *space, const features *points,
                   const double *scores, int count, int spare) {
    int capacity = count + spare;
    *model = (surrogate){.space = space,
                         .count = count,
                         .capacity = capacity,
                         .points = allocate(capacity, sizeof *points),
                         .mix = MIXES[0],
                         .noise = NOISES[0],
                         .factor = gsl_matrix_calloc(capacity, capacity),
                         .whitened = allocate(capacity, sizeof *scores)};
    memcpy(model->points, points, count * sizeof *points);
    likeness *pairs = allocate((size_t)count * count / 2, sizeof *pairs), *pair = pairs;
    for (int row = 0; row < count; row++)
        for (int column = 0; column < row; column++)
            *pair++ = features_likeness(space, &points[row], &points[column]);
    choose_likeliest(model, pairs, scores);
    free(pairs);
}

/* The kernel between one of the model's points and LANES others. */
typedef double lanes[LANES];

/* Fills a row of `between` for each of the model's points, solved by the factor. Most of a step's
 * time is spent here, and several right-hand sides at once run far faster than GSL's own dtrsm. */
static void whiten_kernel(const surrogate *model, const features *points, int count,
                          lanes *between) {
    for (int row = 0; row < model->count; row++) {
        const double *factor = gsl_matrix_const_ptr(model->factor, row, 0);
        for (int lane = 0; lane < LANES; lane++)
            between[row][lane] =
                lane >= count ? 0
                              : kernel(model, features_likeness(model->space, &model->points[row],
                                                                &points[lane]));
        lanes known = {0};
        for (int earlier = 0; earlier < row; earlier++) {
#pragma GCC unroll 10
            for (int lane = 0; lane < LANES; lane++)
                known[lane] += factor[earlier] * between[earlier][lane];
        }
#pragma GCC unroll 10
        for (int lane = 0; lane < LANES; lane++)
            between[row][lane] = (between[row][lane] - known[lane]) / factor[row];
    }
}

void surrogate_predict(const surrogate *model, const features *points, int count,
                       prediction *predictions) {
    lanes *between = allocate(model->count, sizeof *between);
    for (int index = 0; index < count; index++) {
        int lane = index % LANES;
        if (!lane)
            whiten_kernel(model, points + index, GSL_MIN(count - index, LANES), between);
        double mean = 0, variance = 1;
        for (int row = 0; row < model->count; row++) {
            mean += between[row][lane] * model->whitened[row];
            variance -= between[row][lane] * between[row][lane];
        }
        predictions[index] = (prediction){mean, AMPLITUDE * sqrt(fmax(variance, 1e-12))};
    }
    free(between);
}

void surrogate_assume(surrogate *model, const features *point) {
    if (model->count == model->capacity)
        return;
    lanes *between = allocate(model->count, sizeof *between);
    whiten_kernel(model, point, 1, between);
    double *row = gsl_matrix_ptr(model->factor, model->count, 0), rest = 1 + model->noise;
    for (int column = 0; column < model->count; column++) {
        row[column] = between[column][0];
        rest -= row[column] * row[column];
    }
    row[model->count] = sqrt(rest);
    model->whitened[model->count] = 0; /* a score at its mean is no surprise */
    model->points[model->count++] = *point;
    free(between);
}

void surrogate_free(surrogate *model) {
    free(model->points);
    free(model->whitened);
    gsl_matrix_free(model->factor);
}

double expected_improvement(prediction score, double threshold) {
    double z = (score.mean - threshold) / score.deviation;
    return score.deviation * (z * gsl_cdf_ugaussian_P(z) + gsl_ran_ugaussian_pdf(z));
}
