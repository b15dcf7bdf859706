/* Holds every build of the cpu back end that this machine can run against libtorch. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "train/loader.h"

enum { STEPS = 3, CASES = 10 };

typedef struct {
    network_plan plan;
    tensor_list list;
    int images; /* the last step has fewer */
    float *weights, *inputs, *dropout;
    uint16_t *labels;
} problem;

typedef struct {
    double first_loss, later_losses;
    float *first_logits, *gradients, *weights, *velocities, *logits;
} outcome;

static float *random_floats(gsl_rng *rng, size_t count, double lowest, double highest) {
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)gsl_ran_flat(rng, lowest, highest);
    return values;
}

static stage_plan random_stage(gsl_rng *rng, int width) {
    stage_plan stage = {.width = width, .unit_count = 1 + random_below(rng, 4)};
    const int last = stage.unit_count - 1;
    unit_set read = 0;
    for (int u = 1; u <= last; u++) {
        stage.sources[u] = 1 + random_below(rng, (1 << u) - 1);
        read |= stage.sources[u];
    }
    stage.sources[last] |= ~read & ((1 << last) - 1);
    stage.pooled = 1 << last | random_below(rng, 2);
    return stage;
}

/* Sides that leave parts of tiles and odd rows to pool; widths that leave parts of vectors. */
static network_plan random_plan(gsl_rng *rng, int index) {
    const shape inputs[] = {{28, 28, 1}, {14, 14, 3}, {7, 9, 4}, {16, 12, 2}, {35, 30, 3}};
    const int widths[] = {5, 16, 20, 40, 72};
    network_plan plan = {.input = inputs[index % COUNT_OF(inputs)],
                         .classes = 2 + random_below(rng, 20),
                         .dense = index % 3 ? 10 + random_below(rng, 300) : 0,
                         .rate_factor = 1};
    plan.stage_count = plan.input.height < 8 ? 2 : 2 + index % 2;
    for (int s = 0; s < plan.stage_count; s++)
        plan.stages[s] = random_stage(rng, widths[s + random_below(rng, 3)]);
    assert_true(plan_check(&plan));
    return plan;
}

static problem *random_problem(int index) {
    gsl_rng *rng = random_stream(1, "back ends", index, 0);
    problem *p = allocate(1, sizeof *p);
    p->plan = random_plan(rng, index);
    p->images = p->plan.input.height < 8 ? 150 : 7 + random_below(rng, 6);
    tensors_list(&p->plan, &p->list);
    p->weights = random_floats(rng, p->list.floats, -1, 1);
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++)
        for (float *w = p->weights + t->offset; w < p->weights + t->offset + tensor_size(t); w++)
            *w = t->role == ROLE_SCALE || t->role == ROLE_VARIANCE
                     ? 1 + *w / 2
                     : *w / sqrtf((float)(t->blocks * t->rows));
    p->inputs = random_floats(rng, p->images * shape_size(p->plan.input), -2, 2);
    p->dropout = allocate((size_t)p->images * p->plan.dense, sizeof *p->dropout);
    for (int i = 0; i < p->images * p->plan.dense; i++)
        p->dropout[i] = 2 * (float)random_below(rng, 2);
    p->labels = allocate(p->images, sizeof *p->labels);
    for (int i = 0; i < p->images; i++)
        p->labels[i] = random_below(rng, p->plan.classes);
    gsl_rng_free(rng);
    return p;
}

static void problem_free(problem *p) {
    free(p->weights);
    free(p->inputs);
    free(p->dropout);
    free(p->labels);
    free(p);
}

static float *read_part(const backend *calls, engine *network, const problem *p, engine_part part) {
    float *values = allocate(p->list.floats, sizeof *values);
    assert_true(calls->read(network, part, values));
    return values;
}

static float *predict(const backend *calls, engine *network, const problem *p) {
    float *logits = allocate((size_t)p->images * p->plan.classes, sizeof *logits);
    assert_true(calls->predict(network, &(batch){p->images, p->inputs, nullptr, nullptr}, logits));
    return logits;
}

/* `threads` of 0 asks for the GPU. */
static outcome solve(const backend *calls, const problem *p, int threads) {
    update_rule rules[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++)
        rules[role] = (update_rule){RULE_SGD, 0.001f, 0.9f, 0.5f};
    rules[ROLE_FILTERS] = rules[ROLE_FIRST_FILTERS] = (update_rule){RULE_MUON, 0.01f, 0.6f, 0};
    rules[ROLE_MEAN] = rules[ROLE_VARIANCE] = (update_rule){RULE_AVERAGE, 0.3f, 0, 0};
    engine_options options = {
        .batch = p->images, .threads = threads, .on_gpu = !threads, .smoothing = 0.1f};
    outcome result;

    engine *network = calls->open(&p->plan, &options);
    assert_true(network && calls->write(network, PART_WEIGHTS, p->weights));
    result.first_logits = predict(calls, network, p);
    calls->close(network);

    options.trains = true;
    network = calls->open(&p->plan, &options);
    assert_true(network && calls->write(network, PART_WEIGHTS, p->weights));
    batch images = {p->images, p->inputs, p->labels, p->dropout};
    assert_true(calls->step(network, &images, rules));
    assert_true(calls->take_loss(network, &result.first_loss));
    result.gradients = read_part(calls, network, p, PART_GRADIENTS);
    free(predict(calls, network, p));
    for (int step = 1; step < STEPS; step++) {
        images.count = step == STEPS - 1 ? p->images - 2 : p->images;
        assert_true(calls->step(network, &images, rules));
    }
    assert_true(calls->take_loss(network, &result.later_losses));
    result.weights = read_part(calls, network, p, PART_WEIGHTS);
    result.velocities = read_part(calls, network, p, PART_VELOCITIES);
    result.logits = predict(calls, network, p);
    calls->close(network);
    return result;
}

static void outcome_free(outcome *result) {
    free(result->first_logits);
    free(result->gradients);
    free(result->weights);
    free(result->velocities);
    free(result->logits);
}

/* Relative to how far the expected values lie from `origin`, or from zero. */
static double relative_error(const float *found, const float *expected, const float *origin,
                             size_t count) {
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        error += pow(found[i] - expected[i], 2);
        size += pow(expected[i] - (origin ? origin[i] : 0), 2);
    }
    return error == 0 ? 0 : sqrt(error / size);
}

static void assert_near(const char *what, const float *found, const float *expected,
                        const float *origin, size_t count, double tolerance) {
    const double error = relative_error(found, expected, origin, count);
    if (!(error <= tolerance)) {
        print_error("%s is off by %g of its size\n", what, error);
        _fail(__FILE__, __LINE__);
    }
}

typedef struct {
    double forward, gradient, steps;
    double usual_gradient; /* in all but a few cases */
} tolerances;

static void assert_agrees(const problem *p, const outcome *found, const outcome *expected,
                          tolerances within) {
    const size_t logits = (size_t)p->images * p->plan.classes;
    assert_near("inference", found->first_logits, expected->first_logits, nullptr, logits,
                within.forward);
    assert_float_equal(found->first_loss / expected->first_loss, 1, within.forward);
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++)
        assert_near(t->name, found->gradients + t->offset, expected->gradients + t->offset, nullptr,
                    tensor_size(t), within.gradient);
    assert_near("the whole gradient", found->gradients, expected->gradients, nullptr,
                p->list.floats, within.steps);
    assert_float_equal(found->later_losses / expected->later_losses, 1, within.steps);
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++)
        assert_near(t->name, found->weights + t->offset, expected->weights + t->offset,
                    p->weights + t->offset, tensor_size(t), within.steps);
    assert_near("velocities", found->velocities, expected->velocities, nullptr, p->list.floats,
                within.steps);
    assert_near("trained logits", found->logits, expected->logits, nullptr, logits, within.steps);
}

/* Rounding can tip a ReLU or a pool, which moves a gradient by far more than it moves an output:
 * now and then in fp32, and in bf16 at one value in a hundred. So bf16's bounds are loose here;
 * tests/kernels/bf16.c holds its products closely, and trainer.c its losses. */
static const tolerances FP32 = {1e-5, 0.02, 0.02, 1e-4}, BF16 = {0.01, 0.9, 0.5, 0.9};

static double worst_gradient(const problem *p, const outcome *found, const outcome *expected) {
    double worst = 0;
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++)
        worst =
            fmax(worst, relative_error(found->gradients + t->offset,
                                       expected->gradients + t->offset, nullptr, tensor_size(t)));
    return worst;
}

static void assert_agrees_with_libtorch(const backend *calls, int threads, tolerances within) {
    const backend *reference = backend_open_library("torch");
    assert_non_null(reference);
    int tipped = 0;
    for (int index = 0; index < CASES; index++) {
        problem *p = random_problem(index);
        outcome expected = solve(reference, p, 1), found = solve(calls, p, threads);
        assert_agrees(p, &found, &expected, within);
        tipped += worst_gradient(p, &found, &expected) > within.usual_gradient;
        outcome_free(&expected);
        outcome_free(&found);
        problem_free(p);
    }
    assert_in_range(tipped, 0, CASES / 3);
}

static const backend *load_or_skip(const kernel_set *set) {
    const backend *calls = set->runs_here() ? backend_open_library(set->name) : nullptr;
    if (!calls && (!set->runs_here() || strstr(set->name, "onednn")))
        skip();
    assert_non_null(calls);
    return calls;
}

static void agrees_with_libtorch(void **state) {
    const kernel_set *set = *state;
    const backend *calls = load_or_skip(set);
    assert_agrees_with_libtorch(calls, 1, strcmp(set->precision, "fp32") == 0 ? FP32 : BF16);
}

static void gpu_agrees_with_the_cpu(void **state) {
    (void)state;
    loaded_backend gpu;
    if (!backend_load(&(backend_request){"cuda", "auto", 1}, &gpu))
        skip();
    /* There the logits themselves are rounded to bf16. */
    assert_agrees_with_libtorch(gpu.calls, 0,
                                (tolerances){0.02, BF16.gradient, BF16.steps, BF16.usual_gradient});
}

static void threads_change_no_bit(void **state) {
    const kernel_set *set = *state;
    const backend *calls = load_or_skip(set);
    for (int index = 0; index < 3; index++) {
        problem *p = random_problem(index);
        outcome alone = solve(calls, p, 1), together = solve(calls, p, 2 + index);
        assert_memory_equal(alone.weights, together.weights, p->list.floats * sizeof(float));
        assert_memory_equal(alone.logits, together.logits,
                            sizeof(float) * p->images * p->plan.classes);
        outcome_free(&alone);
        outcome_free(&together);
        problem_free(p);
    }
}

static int test_build(const kernel_set *set) {
    print_message("%s\n", set->name);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(agrees_with_libtorch, (void *)set),
        cmocka_unit_test_prestate(threads_change_no_bit, (void *)set),
    };
    return cmocka_run_group_tests_name(set->name, tests, nullptr, nullptr);
}

int main(void) {
    int failed = 0;
    for (const kernel_set *set = CPU_KERNELS; set->name; set++) {
        failed += test_build(set);
        /* oneDNN is chosen only with AMX, but runs wherever these two do. */
        if (strcmp(set->name, "cpu-avx512-bf16") == 0)
            failed += test_build(&(kernel_set){"cpu-onednn-bf16", "bf16", set->runs_here});
        if (strcmp(set->name, "cpu-portable") == 0)
            failed += test_build(&(kernel_set){"cpu-onednn-fp32", "fp32", set->runs_here});
    }
    const struct CMUnitTest on_gpu[] = {cmocka_unit_test(gpu_agrees_with_the_cpu)};
    return failed + cmocka_run_group_tests_name("cuda", on_gpu, nullptr, nullptr);
}
