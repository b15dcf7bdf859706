#include "train/initial.h"

#include <gsl/gsl_eigen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "train/pixels.h"

constexpr int MOST_PATCH = 9 * MAX_CHANNELS;
constexpr int SAMPLED_IMAGES = 256;
constexpr int PATCHES_AN_IMAGE = 16;

/* Above zero, more of a signal survives a chain of ReLUs. */
constexpr float FIRST_SHIFT = 0.4f;

/* A tensor's stream goes by its name, so that networks start alike wherever they are alike. */
static void fill_uniform(float *values, const tensor *of, uint64_t seed) {
    const float bound = 1 / sqrtf((float)(of->blocks * of->rows));
    gsl_rng *rng = random_stream(seed, of->name, 0, 0);
    for (size_t i = 0; i < tensor_size(of); i++)
        values[i] = bound * ((float)gsl_rng_get(rng) * 0x1p-31f - 1);
    gsl_rng_free(rng);
}

/* As many filters as there are inputs start by passing their input on. */
static void pass_inputs_on(float *filters, const tensor *of) {
    const int count = of->rows < of->columns ? of->rows : of->columns;
    for (int row = 0; row < of->blocks * of->rows; row++)
        for (int filter = 0; filter < count; filter++)
            filters[row * of->columns + filter] = row == of->blocks / 2 * of->rows + filter;
}

static void add_patch(double *moments, const float *image, shape size, int top, int left) {
    const int third = 3 * size.channels, count = 3 * third;
    float patch[MOST_PATCH] = {0};
    for (ptrdiff_t y = 0; y < 3; y++)
        memcpy(patch + y * third, image + ((top + y) * size.width + left) * size.channels,
               third * sizeof *patch);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            moments[i * count + j] += patch[i] * patch[j];
}

/* The second moments of 3x3 patches, from a sample of the images to train on. */
static void patch_moments(const training *job, double *moments) {
    const dataset *data = job->data;
    const shape size = job->plan.input;
    const normaliser how = normaliser_of(data->image, size, data->mean, data->deviation);
    float *image = allocate(shape_size(size), sizeof *image);
    gsl_rng *rng = random_stream(0, "patches", 0, 0);
    for (int i = 0; i < SAMPLED_IMAGES; i++) {
        const size_t index = job->images.first + i % job->images.count;
        normalise_image(&how, data->pixels + index * shape_size(data->image), image);
        for (int p = 0; p < PATCHES_AN_IMAGE; p++) {
            const int top = random_below(rng, size.height - 2);
            add_patch(moments, image, size, top, random_below(rng, size.width - 2));
        }
    }
    gsl_rng_free(rng);
    free(image);
}

/* The first filters are the principal directions of patches, largest first, each with its negative
 * so that the ReLU loses nothing. With the normalisation after them, they whiten the image. */
static void whiten(float *filters, const tensor *of, const training *job) {
    const int count = 9 * of->rows;
    double moments[MOST_PATCH * MOST_PATCH] = {0};
    patch_moments(job, moments);
    gsl_matrix_view matrix = gsl_matrix_view_array(moments, count, count);
    gsl_vector *variances = gsl_vector_alloc(count);
    gsl_matrix *directions = gsl_matrix_alloc(count, count);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(count);
    gsl_eigen_symmv(&matrix.matrix, variances, directions, workspace);
    gsl_eigen_symmv_sort(variances, directions, GSL_EIGEN_SORT_VAL_DESC);
    for (int filter = 0; filter < of->columns && filter < 2 * count; filter++)
        for (int i = 0; i < count; i++)
            filters[i * of->columns + filter] =
                (float)gsl_matrix_get(directions, i, filter / 2) * (filter % 2 ? -1.0f : 1.0f);
    gsl_eigen_symmv_free(workspace);
    gsl_matrix_free(directions);
    gsl_vector_free(variances);
}

static void fill(float *values, const tensor *of, float value) {
    for (size_t i = 0; i < tensor_size(of); i++)
        values[i] = value;
}

void initial_weights(const training *job, const tensor_list *list, float *weights) {
    for (const tensor *t = list->tensors; t < list->tensors + list->count; t++) {
        float *values = weights + t->offset;
        switch (t->role) {
        case ROLE_FIRST_FILTERS:
            fill_uniform(values, t, job->seed);
            if (job->plan.input.height >= 3 && job->plan.input.width >= 3)
                whiten(values, t, job);
            break;
        case ROLE_FILTERS:
            fill_uniform(values, t, job->seed);
            pass_inputs_on(values, t);
            break;
        case ROLE_DEPTHWISE:
            fill_uniform(values, t, job->seed);
            for (int channel = 0; channel < t->columns; channel++)
                values[t->blocks / 2 * t->columns + channel] = 1;
            break;
        case ROLE_DENSE:
        case ROLE_CLASSIFIER:
            fill_uniform(values, t, job->seed);
            break;
        case ROLE_SHIFT:
            fill(values, t, FIRST_SHIFT);
            break;
        default:
            fill(values, t, t->role == ROLE_SCALE || t->role == ROLE_VARIANCE);
        }
    }
}
