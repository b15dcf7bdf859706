/* The shift for rare classes, on answers whose best shift is known. */
#include "stats/class_shift.h"

#include <stdlib.h>

#include "base/random.h"
#include "stats/calibration.h"
#include "support/unit.h"

constexpr int CLASSES = 3;
constexpr int COUNT = 6000;

static const int SIZES[CLASSES] = {1000, 100, 10};
static float probabilities[COUNT][CLASSES];
static uint16_t labels[COUNT];

/* Each logit is unit noise, and 2 higher for the label. By symmetry, the highest of those is the
 * best answer for balanced classes. The network then takes `shyness` from the rarest class's logit,
 * and half of it from the middle one's. */
static answers draw(float shyness) {
    gsl_rng *rng = random_stream(1, "class shift", 0, 0);
    for (int i = 0; i < COUNT; i++) {
        labels[i] = i % 10 == 0 ? 2 : i % 10 < 3;
        for (int c = 0; c < CLASSES; c++)
            probabilities[i][c] =
                (float)(gsl_ran_gaussian(rng, 1) + 2 * (c == labels[i])) - shyness * (float)c / 2;
        softmax(probabilities[i], CLASSES);
    }
    gsl_rng_free(rng);
    return (answers){COUNT, CLASSES, probabilities[0], labels, nullptr, nullptr};
}

static void assert_shifts(const answers *given, const int *sizes, double rarest, double tolerance) {
    float *shifts = class_shift_fit(given, sizes);
    for (int c = 0; c < CLASSES; c++)
        assert_close(shifts[c], rarest * c / 2, tolerance);
    free(shifts);
}

static void finds_the_shift_that_was_taken_away(void **) {
    for (int shyness = 0; shyness <= 8; shyness += 4) {
        const answers given = draw((float)shyness);
        assert_shifts(&given, SIZES, shyness, 0.1);
    }
}

static void applying_it_leaves_nothing_to_fit(void **) {
    const answers given = draw(3);
    float *shifts = class_shift_fit(&given, SIZES);
    class_shift_apply(shifts, probabilities[0], COUNT, CLASSES);
    free(shifts);
    assert_shifts(&given, SIZES, 0, 0.01);
}

static void shifts_nothing_without_a_reason(void **) {
    answers given = draw(-2);
    assert_shifts(&given, SIZES, 0, 0);
    given = draw(3);
    assert_shifts(&given, (const int[]){50, 50, 50}, 0, 0);
    given.count = 1;
    assert_shifts(&given, SIZES, 0, 0);
    given.count = 0;
    assert_shifts(&given, SIZES, 0, 0);
    given.count = COUNT;
    probabilities[5][1] = NAN;
    assert_shifts(&given, SIZES, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_shift_that_was_taken_away),
        cmocka_unit_test(applying_it_leaves_nothing_to_fit),
        cmocka_unit_test(shifts_nothing_without_a_reason),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
