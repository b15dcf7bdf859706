/* The training loop and the classifier, on small images with a bright patch that tells the class.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "network/stages.h"
#include "support/unit.h"
#include "train/batches.h"
#include "train/classifier.h"

constexpr int SIDE = 12;
constexpr int CHANNELS = 3;
constexpr int CLASSES = 4;
constexpr int IMAGES = 320;
constexpr int HELD_OUT = 64;
constexpr int PIXELS = SIDE * SIDE * CHANNELS;

static uint8_t pixels[IMAGES][SIDE][SIDE][CHANNELS];
static uint16_t labels[IMAGES];
static loaded_backend fp32;

static const dataset DATA = {.image = {SIDE, SIDE, CHANNELS},
                             .classes = CLASSES,
                             .training = {0, IMAGES - HELD_OUT},
                             .validation = {IMAGES - HELD_OUT, HELD_OUT},
                             .pixels = (const uint8_t *)pixels,
                             .labels = labels,
                             .mean = {90, 90, 90},
                             .deviation = {50, 50, 50},
                             .mirrors = true};

static int draw_images(void **state) {
    (void)state;
    gsl_rng *rng = random_stream(1, "trainer", 0, 0);
    for (int i = 0; i < IMAGES; i++) {
        labels[i] = random_below(rng, CLASSES);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                for (int c = 0; c < CHANNELS; c++)
                    pixels[i][y][x][c] = random_below(rng, 160) +
                                         60 * (y / 6 == labels[i] / 2 && c == labels[i] % 2);
    }
    gsl_rng_free(rng);
    return !backend_load(&(backend_request){"cpu", "fp32", 1}, &fp32);
}

static network_plan plan_for(shape input) {
    const stage_list stages = {2, {{8, 3, {0, 1, 3}, 4}, {16, 2, {0, 1}, 3}}, .dense = 24};
    network_plan plan;
    assert_true(plan_begin(&plan, input, CLASSES, 1) && plan_add_stages(&plan, &stages));
    return plan;
}

static training job_of(double epochs) {
    return (training){plan_for(DATA.image), &DATA, DATA.training, epochs, .seed = 1,
                      .backend = &fp32};
}

static trained_network train(const training *job) {
    trained_network result;
    assert_int_equal(train_network(job, &result), TRAINED);
    return result;
}

static void predict(const training *job, const float *weights, bool mirrors, const uint8_t *images,
                    float *probabilities) {
    const classifier network = {.plan = &job->plan,
                                .weights = weights,
                                .mean = DATA.mean,
                                .deviation = DATA.deviation,
                                .backend = job->backend,
                                .mirrors = mirrors};
    assert_true(classify(&network, DATA.image, HELD_OUT, images, probabilities));
}

static double validation_accuracy(const training *job, const float *weights) {
    float probabilities[HELD_OUT * CLASSES];
    predict(job, weights, false, DATA.pixels + (size_t)DATA.validation.first * PIXELS,
            probabilities);
    int right = 0;
    for (ptrdiff_t i = 0; i < HELD_OUT; i++)
        right += likeliest_class(probabilities + i * CLASSES, CLASSES) ==
                 labels[DATA.validation.first + i];
    return (double)right / HELD_OUT;
}

/* If this fails after a deliberate change, raise MATHEMATICS_VERSION and put in the new losses:
 * stored results of the old mathematics must not meet new ones. */
static void the_version_names_the_mathematics(void **state) {
    (void)state;
    const double epochs[] = {1, 6, 30}, losses[] = {0.869264, 1.101899, 0.808916};
    assert_int_equal(MATHEMATICS_VERSION, 1);
    for (int i = 0; i < COUNT_OF(epochs); i++) {
        training job = job_of(epochs[i]);
        job.images.count = i == 0 ? 256 : 16;
        trained_network result = train(&job);
        assert_close(result.loss, losses[i], 1e-3); /* CPUs round differently */
        free(result.weights);
    }
}

static void every_back_end_learns_alike(void **state) {
    (void)state;
    training job = job_of(6);
    trained_network reference = train(&job);
    const backend_request others[] = {{"cpu", "auto", 2}, {"torch", "auto", 1}};
    for (int i = 0; i < COUNT_OF(others); i++) {
        loaded_backend other;
        assert_true(backend_load(&others[i], &other));
        job.backend = &other;
        trained_network result = train(&job);
        assert_close(result.loss, reference.loss, 0.01);
        assert_true(validation_accuracy(&job, result.weights) > 0.95);
        free(result.weights);
    }
    free(reference.weights);
}

static void learns_from_shrunk_images(void **state) {
    (void)state;
    training job = job_of(6);
    job.plan = plan_for((shape){5, 5, CHANNELS});
    trained_network result = train(&job);
    assert_true(validation_accuracy(&job, result.weights) > 0.95);
    free(result.weights);
}

static int steps_left;

static bool step_until_broken(engine *self, const batch *images, const update_rule *rules) {
    return steps_left-- > 0 && fp32.calls->step(self, images, rules);
}

/* Trains with a checkpoint after every step, on a back end that breaks down after `steps`. */
static training_status train_at_most(training job, int steps, trained_network *result) {
    backend calls = *fp32.calls;
    calls.step = step_until_broken;
    loaded_backend breaking = fp32;
    breaking.calls = &calls;
    breaking.threads = 1 + steps % 2;
    job.backend = &breaking;
    job.checkpoint_seconds = 1e-9;
    steps_left = steps;
    return train_network(&job, result);
}

static void resumes_to_the_same_bits_unless_damaged(void **state) {
    (void)state;
    training job = job_of(3);
    const int steps = (int)recipe_for(&job).steps;
    trained_network unbroken = train(&job), resumed;
    tensor_list list;
    tensors_list(&job.plan, &list);
    char path[] = "/tmp/checkpoint-XXXXXX";
    close(mkstemp(path));
    job.checkpoint = path;

    assert_int_equal(train_at_most(job, 5, &resumed), TRAINING_INTERRUPTED);
    assert_int_equal(train_at_most(job, 6, &resumed), TRAINING_INTERRUPTED);
    assert_int_equal(train_at_most(job, steps - 11, &resumed), TRAINED);
    assert_memory_equal(resumed.weights, unbroken.weights, list.floats * sizeof(float));
    free(resumed.weights);

    size_t size;
    char *bytes = file_read(path, &size);
    bytes[size / 2] ^= 1;
    assert_true(file_write(path, bytes, size));
    assert_int_equal(train_at_most(job, steps, &resumed), TRAINED);
    assert_int_equal(steps_left, 0);
    assert_memory_equal(resumed.weights, unbroken.weights, list.floats * sizeof(float));

    job.key = digest_of("another", 7);
    free(resumed.weights);
    assert_int_equal(train_at_most(job, 1, &resumed), TRAINING_INTERRUPTED);
    unlink(path);
    free(bytes);
    free(unbroken.weights);
}

static void divergence_is_the_networks_own_fault(void **state) {
    (void)state;
    training job = job_of(4);
    job.plan.rate_factor = 1e12;
    trained_network result;
    assert_int_equal(train_network(&job, &result), TRAINING_DIVERGED);
    assert_null(result.weights);
}

static int index_of_image(const float *input) {
    for (int i = 0; i < IMAGES; i++) {
        bool same = true;
        for (int at = 0; at < PIXELS && same; at++)
            same = lroundf(input[at] * 50 + 90) == DATA.pixels[i * PIXELS + at];
        if (same)
            return i;
    }
    return -1;
}

static void an_epoch_shows_each_training_image_once_and_no_other(void **state) {
    (void)state;
    training job = job_of(1);
    job.images = (image_range){32, 96};
    const recipe chosen = recipe_for(&job);
    batch_source source = batches_open(&job, &chosen);
    int seen[IMAGES] = {0};
    for (int step = 0; step < chosen.steps; step++) {
        const batch images = batches_at(&source, step);
        for (ptrdiff_t i = 0; i < images.count; i++) {
            const int index = index_of_image(images.images + i * PIXELS);
            assert_in_range(index, 0, IMAGES - 1);
            assert_int_equal(images.labels[i], labels[index]);
            seen[index]++;
        }
    }
    for (int i = 0; i < IMAGES; i++)
        assert_int_equal(seen[i], i >= 32 && i < 128);
    batches_close(&source);
}

/* Of the first 96 images, 80 are of class 0, 4 of class 1 and 12 of class 3. */
static dataset uneven_data(void) {
    static uint16_t uneven[IMAGES];
    for (int i = 0; i < IMAGES; i++)
        uneven[i] = i % 24 == 0 ? 1 : i % 8 == 1 ? 3 : 0;
    dataset data = DATA;
    data.labels = uneven;
    data.mirrors = false;
    return data;
}

static void a_balanced_training_shows_classes_equally_and_every_image(void **state) {
    (void)state;
    const dataset data = uneven_data();
    training job = job_of(2.5);
    job.data = &data;
    job.images.count = 96;
    job.batch = 12;
    job.balanced = true;
    const recipe chosen = recipe_for(&job);
    batch_source source = batches_open(&job, &chosen);
    int seen[IMAGES] = {};
    for (int step = 0; step < 15 * 8; step++) {
        const batch images = batches_at(&source, step);
        for (ptrdiff_t i = 0; i < images.count; i++) {
            const int index = index_of_image(images.images + i * PIXELS);
            assert_in_range(index, 0, 95);
            assert_int_equal(images.labels[i], data.labels[index]);
            seen[index]++;
        }
    }
    const int each_class = 15 * 96 / 3, sizes[CLASSES] = {80, 4, 0, 12};
    for (int i = 0; i < 96; i++)
        assert_int_equal(seen[i], each_class / sizes[data.labels[i]]);
    batches_close(&source);
}

static void a_blended_batch_follows_from_its_step_alone(void **state) {
    (void)state;
    const dataset data = uneven_data();
    training job = job_of(8);
    job.balanced = true;
    assert_true(recipe_for(&job).blend == 0);
    job.data = &data;
    const recipe chosen = recipe_for(&job);
    assert_true(chosen.blend > 0);
    batch_source unbroken = batches_open(&job, &chosen), resumed = batches_open(&job, &chosen);
    for (int step = 0; step < 20; step++)
        batches_at(&unbroken, step);
    assert_memory_equal(batches_at(&unbroken, 20).images, batches_at(&resumed, 20).images,
                        sizeof(float) * chosen.batch * PIXELS);
    batches_close(&unbroken);
    batches_close(&resumed);
}

static void digits_are_never_mirrored(void **state) {
    (void)state;
    dataset digits = DATA;
    digits.mirrors = false;
    training job = job_of(100);
    assert_true(recipe_for(&job).mirrors);
    job.data = &digits;
    assert_false(recipe_for(&job).mirrors);
}

static void mirroring_averages_both_views(void **state) {
    (void)state;
    const training job = job_of(1);
    trained_network result = train(&job);
    static uint8_t mirrored[HELD_OUT][SIDE][SIDE][CHANNELS];
    for (int i = 0; i < HELD_OUT; i++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                memcpy(mirrored[i][y][x], pixels[i][y][SIDE - 1 - x], CHANNELS);
    float plain[HELD_OUT * CLASSES], other[HELD_OUT * CLASSES], both[HELD_OUT * CLASSES];
    predict(&job, result.weights, false, DATA.pixels, plain);
    predict(&job, result.weights, false, (const uint8_t *)mirrored, other);
    predict(&job, result.weights, true, DATA.pixels, both);
    for (int i = 0; i < HELD_OUT * CLASSES; i++)
        assert_close(both[i], ((plain[i] + other[i]) / 2), 1e-6);
    free(result.weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_names_the_mathematics),
        cmocka_unit_test(every_back_end_learns_alike),
        cmocka_unit_test(learns_from_shrunk_images),
        cmocka_unit_test(resumes_to_the_same_bits_unless_damaged),
        cmocka_unit_test(divergence_is_the_networks_own_fault),
        cmocka_unit_test(an_epoch_shows_each_training_image_once_and_no_other),
        cmocka_unit_test(a_balanced_training_shows_classes_equally_and_every_image),
        cmocka_unit_test(a_blended_batch_follows_from_its_step_alone),
        cmocka_unit_test(digits_are_never_mirrored),
        cmocka_unit_test(mirroring_averages_both_views),
    };
    return cmocka_run_group_tests(tests, draw_images, nullptr);
}
