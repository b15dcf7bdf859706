#include <gsl/gsl_linalg.h>
#include <math.h>

#include "base/random.h"
#include "search/pareto.h"
#include "search/surrogate.h"

#include "support/unit.h"

constexpr int KNOWN = 60;
constexpr int ASKED = 23;
constexpr int ALL = KNOWN + ASKED;

typedef struct {
    search_space space;
    features points[ALL];
    double scores[ALL];
    surrogate model;
} fixture;

/* The score counts the genes that are 0, with noise. */
static void fit(fixture *sample, double noise) {
    assert_true(space_of_choices(&sample->space, (int[]){3, 3, 3, 3, 3, 3, 3, 3}, 8));
    gsl_rng *rng = random_stream(1, "test", 0, 0);
    for (int index = 0; index < ALL; index++) {
        genome genes = genome_random(&sample->space, rng);
        sample->points[index] = features_of(&sample->space, &genes);
        sample->scores[index] = 16 / 3.0 - genome_distance(&sample->space, &genes, &(genome){0}) +
                                gsl_ran_gaussian(rng, noise);
    }
    gsl_rng_free(rng);
    surrogate_fit(&sample->model, &sample->space, sample->points, sample->scores, KNOWN, 1);
}

static double covariance(const fixture *sample, int a, int b) {
    likeness alike = features_likeness(&sample->space, &sample->points[a], &sample->points[b]);
    kernel_mix mix = sample->model.mix;
    return mix.traits * alike.traits + mix.genes * alike.genes + mix.levels * alike.levels +
           mix.detail * pow(alike.genes, 3);
}

/* The textbook posterior at point `asked` given the first `count`, by a general solver. The
 * deviation is in units of the kernel's. */
static prediction textbook(const fixture *sample, int count, int asked) {
    gsl_matrix *kernel = gsl_matrix_alloc(count, count);
    gsl_vector *weights = gsl_vector_alloc(count);
    for (int row = 0; row < count; row++) {
        gsl_vector_set(weights, row, covariance(sample, row, asked));
        for (int column = 0; column < count; column++)
            gsl_matrix_set(kernel, row, column,
                           covariance(sample, row, column) + (row == column) * sample->model.noise);
    }
    gsl_linalg_HH_svx(kernel, weights);
    double mean = 0, variance = 1;
    for (int row = 0; row < count; row++) {
        mean += gsl_vector_get(weights, row) * sample->scores[row];
        variance -= gsl_vector_get(weights, row) * covariance(sample, row, asked);
    }
    gsl_vector_free(weights);
    gsl_matrix_free(kernel);
    return (prediction){mean, sqrt(variance)};
}

static void predictions_are_the_textbook_posterior(void **state) {
    (void)state;
    fixture sample;
    fit(&sample, 0.3);
    for (int count = KNOWN; count <= KNOWN + 1; count++) {
        prediction ours[ASKED];
        surrogate_predict(&sample.model, sample.points + KNOWN, ASKED, ours);
        double amplitude = ours[0].deviation / textbook(&sample, count, KNOWN).deviation;
        for (int index = 0; index < ASKED; index++) {
            prediction expected = textbook(&sample, count, KNOWN + index);
            assert_close(ours[index].mean, expected.mean, 1e-6);
            assert_close(ours[index].deviation / amplitude, expected.deviation, 1e-6);
        }
        sample.scores[KNOWN] = ours[0].mean;
        surrogate_assume(&sample.model, &sample.points[KNOWN]);
    }
    surrogate_free(&sample.model);
}

static void noisy_scores_are_trusted_less(void **state) {
    (void)state;
    fixture clean, noisy;
    fit(&clean, 0);
    fit(&noisy, 2);
    assert_true(noisy.model.noise > 4 * clean.model.noise);
    surrogate_free(&clean.model);
    surrogate_free(&noisy.model);
}

static void the_kernel_follows_what_matters(void **state) {
    (void)state;
    fixture sample;
    fit(&sample, 0);
    assert_true(sample.model.mix.traits > 0.5);
    surrogate_free(&sample.model);
    for (int index = 0; index < KNOWN; index++) {
        const uint8_t *genes = sample.points[index].canonical.genes;
        sample.scores[index] = genes[0] - genes[1] + genes[2] - genes[3];
    }
    surrogate_fit(&sample.model, &sample.space, sample.points, sample.scores, KNOWN, 0);
    assert_true(sample.model.mix.levels > 0.5);
    surrogate_free(&sample.model);
}

static void expected_improvement_is_its_integral(void **state) {
    (void)state;
    double integral = 0;
    for (int step = 0; step < 20000; step++) {
        double gain = (step + 0.5) / 1000;
        integral += gain * gsl_ran_gaussian_pdf(1.5 + gain - 0.4, 2) / 1000;
    }
    assert_close(expected_improvement((prediction){0.4, 2}, 1.5), integral, 1e-6);
}

static void the_front_covers_the_cells_that_any_point_does(void **state) {
    (void)state;
    gsl_rng *rng = random_stream(2, "test", 0, 0);
    for (int round = 0; round < 200; round++) {
        pareto_point points[12] = {{-INFINITY, 0, 0}};
        bool covered[10][10] = {0};
        int cells = 0;
        for (int index = 1; index < 12; index++) {
            int fitness = random_below(rng, 10), size = random_below(rng, 12);
            points[index] = (pareto_point){fitness, size, index};
            for (int cell = 0; cell < fitness * 10; cell++)
                if (cell % 10 >= size && !covered[cell / 10][cell % 10]) {
                    covered[cell / 10][cell % 10] = true;
                    cells++;
                }
        }
        int count = pareto_front(points, 12);
        assert_true(pareto_hypervolume(points, count, 0, 10) == cells);
        assert_int_not_equal(points[0].index, 0);
        for (int index = 1; index < count; index++)
            assert_true(points[index].fitness > points[index - 1].fitness &&
                        points[index].parameters > points[index - 1].parameters);
    }
    gsl_rng_free(rng);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predictions_are_the_textbook_posterior),
        cmocka_unit_test(noisy_scores_are_trusted_less),
        cmocka_unit_test(the_kernel_follows_what_matters),
        cmocka_unit_test(expected_improvement_is_its_integral),
        cmocka_unit_test(the_front_covers_the_cells_that_any_point_does),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
