#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "stats/calibration.h"
#include "stats/scorecard.h"
#include "support/unit.h"

constexpr int MOST = 6000;
constexpr int CLASSES = 3;
static char *const CLASS_NAMES[CLASSES] = {"a", "b \"é\"", "c"};

typedef struct {
    int count;
    float probabilities[MOST][CLASSES];
    uint16_t labels[MOST];
    uint32_t groups[MOST];
} sample;

static sample drawn;

/* Adds one group. The other two classes share what `confidence` leaves. */
static void add_group(int copies, int label, int predicted, float confidence) {
    const uint32_t group = UINT32_MAX - drawn.count;
    for (; copies > 0; copies--, drawn.count++) {
        for (int c = 0; c < CLASSES; c++)
            drawn.probabilities[drawn.count][c] =
                c == predicted ? confidence : (1 - confidence) / 2;
        drawn.labels[drawn.count] = label;
        drawn.groups[drawn.count] = group;
    }
}

static answers drawn_answers(void) {
    return (answers){drawn.count,  CLASSES,      &drawn.probabilities[0][0],
                     drawn.labels, drawn.groups, nullptr};
}

static scorecard drawn_card(void) {
    const answers given = drawn_answers();
    return scorecard_of(&given, CLASS_NAMES);
}

static int start_empty(void **) {
    drawn.count = 0;
    return 0;
}

static void two_photos_copied_thirty_times_count_as_two(void **) {
    add_group(30, 0, 0, 0.9f);
    add_group(30, 1, 1, 0.9f);
    scorecard card = drawn_card();
    assert_int_equal(card.pictures, 60);
    assert_int_equal(card.groups, 2);
    const double wilson = 2 / (2 + 1.959963984540054 * 1.959963984540054);
    assert_close(card.accuracy_interval.low, wilson, 1e-12);
    assert_close(card.balanced_accuracy_interval.low, wilson, 1e-12);
    scorecard_free(&card);
}

static void a_small_case_gives_the_figures_worked_by_hand(void **) {
    add_group(6, 0, 0, 0.9f);
    add_group(2, 0, 1, 0.5f);
    add_group(1, 1, 1, 0.5f);
    add_group(1, 1, 0, 0.9f);
    add_group(1, 2, 2, 0.9f);
    answers given = drawn_answers();
    given.left_out = (bool[11]){[10] = true};
    scorecard card = scorecard_of(&given, CLASS_NAMES);
    assert_int_equal(card.left_out, 1);
    assert_int_equal(card.groups, 4);
    assert_close(card.accuracy, 0.7, 1e-12);
    assert_close(card.balanced_accuracy, (0.75 + 0.5) / 2, 1e-12);
    assert_close(card.baseline_accuracy, 0.8, 1e-12);
    assert_close(card.baseline_balanced_accuracy, 0.5, 1e-12);
    assert_close(card.classes[0].precision, 6.0 / 7, 1e-12);
    assert_close(card.classes[1].precision, 1.0 / 3, 1e-12);
    assert_true(isnan(card.classes[2].precision) && isnan(card.classes[2].recall));
    assert_close(card.calibration_error, (7 * 0.9 - 6 + 3 * 0.5 - 1) / 10, 1e-6);

    cJSON *written = scorecard_to_json(&card);
    char *text = cJSON_Print(written);
    cJSON *parsed = cJSON_Parse(text);
    scorecard read;
    assert_true(scorecard_from_json(parsed, &read));
    cJSON *again = scorecard_to_json(&read);
    char *text_again = cJSON_Print(again);
    assert_string_equal(text_again, text);
    scorecard_free(&read);
    cJSON_DeleteItemFromObject(parsed, "bins");
    assert_false(scorecard_from_json(parsed, &read));
    cJSON_Delete(again);
    cJSON_Delete(parsed);
    cJSON_Delete(written);
    free(text_again);
    free(text);
    scorecard_free(&card);
}

static bool holds(interval range, double truth) {
    return range.low <= truth && truth <= range.high;
}

static void intervals_hold_the_truth_about_19_times_in_20(void **) {
    constexpr int TRIALS = 2000;
    const struct {
        int groups[CLASSES], most_copies;
        double recalls[CLASSES];
    } cases[] = {{{30, 30, 30}, 1, {0.8, 0.8, 0.8}},
                 {{15, 15, 15}, 12, {0.5, 0.5, 0.5}},
                 {{200, 200, 10}, 1, {0.98, 0.98, 0.5}},
                 {{100, 20, 4}, 5, {0.95, 0.8, 0.7}}};
    gsl_rng *rng = random_stream(1, "coverage", 0, 0);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        double plain_held = 0, balanced_held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            drawn.count = 0;
            double right = 0, total = 0, balanced = 0;
            for (int c = 0; c < CLASSES; c++) {
                /* At one fixed recall, the coverage of so few trials jumps with their number. */
                const double recall = 1 - (1 - cases[k].recalls[c]) * gsl_ran_flat(rng, 0.5, 1.5);
                right += cases[k].groups[c] * recall;
                total += cases[k].groups[c];
                balanced += recall / CLASSES;
                for (int group = 0; group < cases[k].groups[c]; group++) {
                    const bool wrong = gsl_rng_uniform(rng) >= recall;
                    add_group(1 + random_below(rng, cases[k].most_copies), c, (c + wrong) % CLASSES,
                              0.9f);
                }
            }
            scorecard card = drawn_card();
            plain_held += holds(card.accuracy_interval, right / total);
            balanced_held += holds(card.balanced_accuracy_interval, balanced);
            scorecard_free(&card);
        }
        print_message("held %.3f and %.3f\n", plain_held / TRIALS, balanced_held / TRIALS);
        assert_close(plain_held / TRIALS, 0.955, 0.025);
        assert_close(balanced_held / TRIALS, 0.955, 0.025);
    }
    gsl_rng_free(rng);
}

static void calibration_finds_the_temperature_that_was_put_in(void **) {
    gsl_rng *rng = random_stream(1, "temperature", 0, 0);
    const float temperatures[] = {0.4f, 1, 2.5f};
    for (int k = 0; k < COUNT_OF(temperatures); k++) {
        for (drawn.count = 0; drawn.count < MOST; drawn.count++) {
            double odds[CLASSES], total = 0;
            for (int c = 0; c < CLASSES; c++) {
                const double logit = gsl_ran_gaussian(rng, 2);
                total += odds[c] = exp(logit);
                drawn.probabilities[drawn.count][c] = (float)logit * temperatures[k];
            }
            softmax(drawn.probabilities[drawn.count], CLASSES);
            const double draw = gsl_rng_uniform(rng) * total;
            drawn.labels[drawn.count] = (draw > odds[0]) + (draw > odds[0] + odds[1]);
            drawn.groups[drawn.count] = drawn.count;
        }
        const answers given = drawn_answers();
        const calibration fitted = calibration_fit(&given, false);
        assert_close(fitted.temperature / temperatures[k], 1, 0.06);
        scorecard before = drawn_card();
        calibration_apply(fitted, &drawn.probabilities[0][0], MOST, CLASSES);
        scorecard after = drawn_card();
        assert_close(after.accuracy, before.accuracy, 0);
        assert_close(after.calibration_error, 0, 0.025);
        scorecard_free(&before);
        scorecard_free(&after);
    }
    gsl_rng_free(rng);
}

static float first_confidence(bool balanced) {
    const answers given = drawn_answers();
    float row[CLASSES] = {0.8f, 0.1f, 0.1f};
    calibration_apply(calibration_fit(&given, balanced), row, 1, CLASSES);
    return row[0];
}

static void a_few_right_answers_give_no_certainty(void **) {
    assert_close(first_confidence(false), 0.8f, 0);
    for (int group = 0; group < 8; group++)
        add_group(30, group % CLASSES, group % CLASSES, 0.8f);
    assert_close(first_confidence(false), 9.0 / 10, 1e-3);
    drawn.probabilities[5][1] = NAN;
    assert_close(first_confidence(false), 0.8f, 0);
}

static void a_balanced_fit_weighs_the_classes_alike(void **) {
    for (int i = 0; i < 2000; i++)
        add_group(1, i >= 1800, i >= 1900, 0.8f);
    assert_close(first_confidence(false), 0.95, 0.002);
    assert_close(first_confidence(true), 0.75, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(two_photos_copied_thirty_times_count_as_two, start_empty),
        cmocka_unit_test_setup(a_small_case_gives_the_figures_worked_by_hand, start_empty),
        cmocka_unit_test_setup(intervals_hold_the_truth_about_19_times_in_20, start_empty),
        cmocka_unit_test_setup(calibration_finds_the_temperature_that_was_put_in, start_empty),
        cmocka_unit_test_setup(a_few_right_answers_give_no_certainty, start_empty),
        cmocka_unit_test_setup(a_balanced_fit_weighs_the_classes_alike, start_empty),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
