/* How much of the validation split a model is calibrated on, and what that split is worth. */
#include "job/held_out.h"

#include "support/unit.h"

constexpr int MOST_IMAGES = 50000;

static uint16_t labels[MOST_IMAGES];
static uint32_t groups[MOST_IMAGES];

/* Groups have `copies` images, and one group in `rarity` is of class 1. */
static dataset data_of(int training, int validation, int copies, int rarity) {
    for (int i = 0; i < training + validation; i++) {
        groups[i] = i - i % copies;
        labels[i] = i / copies % rarity == 0;
    }
    return (dataset){.classes = 2,
                     .training = {0, training},
                     .validation = {training, validation},
                     .test = {training + validation, 0},
                     .labels = labels,
                     .groups = groups};
}

static int held_out_of(dataset data, bool balanced) {
    return held_out_count(&data, balanced);
}

static void holds_out_no_more_than_it_needs(void **) {
    assert_int_equal(held_out_of(data_of(45000, 5000, 1, 2), false), 1000);
    assert_int_equal(held_out_of(data_of(4000, 1000, 1, 2), false), 500);
    assert_int_equal(held_out_of(data_of(1600, 400, 1, 2), false), 300);
    assert_int_equal(held_out_of(data_of(500, 500, 1, 2), false), 200);
    assert_int_equal(held_out_of(data_of(90, 10, 1, 2), false), 10);
}

static void holds_out_whole_groups(void **) {
    assert_int_equal(held_out_of(data_of(42000, 7000, 7, 2), false), 4900);
    assert_int_equal(held_out_of(data_of(70, 70, 7, 2), false), 28);
    assert_int_equal(held_out_of(data_of(60, 60, 30, 2), false), 30);
}

static void a_balanced_model_gets_ten_of_the_rare_class(void **) {
    assert_int_equal(held_out_of(data_of(45000, 5000, 1, 200), true), 2000);
    assert_int_equal(held_out_of(data_of(45000, 5000, 1, 200), false), 1000);
}

static void copies_of_training_images_calibrate_nothing(void **) {
    const dataset data = data_of(90, 10, 1, 2);
    for (int i = 90; i < 100; i++)
        groups[i] = i - 90;
    assert_int_equal(held_out_of(data, false), 0);
    assert_close(validation_facts_of(&data, false).trials, 10, 0);
    groups[98] = 98;
    assert_int_equal(held_out_of(data, false), 10);
    assert_close(validation_facts_of(&data, false).trials, 1, 0);
}

static void a_rare_class_and_copies_leave_fewer_trials(void **) {
    const dataset data = data_of(300, 300, 3, 10);
    assert_close(validation_facts_of(&data, false).chance, 0.9, 1e-9);
    assert_close(validation_facts_of(&data, false).trials, 100, 1e-9);
    assert_close(validation_facts_of(&data, true).chance, 0.5, 1e-9);
    assert_close(validation_facts_of(&data, true).trials, 4 / (1.0 / 90 + 1.0 / 10), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_out_no_more_than_it_needs),
        cmocka_unit_test(holds_out_whole_groups),
        cmocka_unit_test(a_balanced_model_gets_ten_of_the_rare_class),
        cmocka_unit_test(copies_of_training_images_calibrate_nothing),
        cmocka_unit_test(a_rare_class_and_copies_leave_fewer_trials),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
