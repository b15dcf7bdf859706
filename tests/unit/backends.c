/* Holds every build of the cpu back end that this machine can run against libtorch. */
#include <stdlib.h>

#include "support/networks.h"
#include "support/unit.h"
#undef fail

#include "train/loader.h"

constexpr int STEPS = 3;
constexpr int CASES = 15;

typedef struct {
    network_plan plan;
    tensor_list list;
    bool smooth;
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

/* Rounding can tip a ReLU or a pool, which moves a gradient by far more than it moves an output.
 * A smooth problem has no pools, and each of its ReLUs is always open or always shut. */
static float random_weight(const tensor *of, float drawn, bool smooth) {
    if (of->role == ROLE_SCALE || of->role == ROLE_VARIANCE)
        return 1 + drawn / 2;
    if (smooth && of->role == ROLE_SHIFT)
        return drawn > -0.6f ? 4 : -6;
    if (smooth && of->role == ROLE_BIAS)
        return drawn > -0.6f ? 3 : -3;
    const bool damped = smooth && (of->role == ROLE_DENSE || of->role == ROLE_CLASSIFIER);
    return drawn / sqrtf((float)(of->blocks * of->rows)) / (damped ? 10 : 1);
}

static problem *random_problem(int index, bool smooth) {
    gsl_rng *rng = random_stream(1, "back ends", index, 0);
    problem *p = allocate(1, sizeof *p);
    p->smooth = smooth;
    p->plan = random_plan(rng, index, !smooth);
    p->images = p->plan.input.height < 8 ? 150 : 7 + random_below(rng, 6);
    tensors_list(&p->plan, &p->list);
    p->weights = random_floats(rng, p->list.floats, -1, 1);
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++)
        for (float *w = p->weights + t->offset; w < p->weights + t->offset + tensor_size(t); w++)
            *w = random_weight(t, *w, smooth);
    p->inputs = random_floats(rng, p->images * shape_size(p->plan.input), -2, 2);
    p->dropout = allocate((size_t)p->images * p->plan.dropout_units, sizeof *p->dropout);
    for (int i = 0; i < p->images * p->plan.dropout_units; i++)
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
        rules[role] = (update_rule){0.001f, 0.9f, 0.5f};
    rules[ROLE_FILTERS] = rules[ROLE_FIRST_FILTERS] = (update_rule){0.01f, 0.6f, 0};
    rules[ROLE_MEAN] = rules[ROLE_VARIANCE] = (update_rule){0.3f, 0, 0};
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

static double length_of(const float *values, size_t count) {
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += values[i] * values[i];
    return sqrt(squares);
}

/* Relative errors. Those of single tensors are the worst one's. */
typedef enum {
    FORWARD,
    TENSOR_GRADIENT,
    WHOLE_GRADIENT,
    TENSOR_STEPS,
    WHOLE_STEPS,
    MEASURES
} measure;
typedef struct {
    double of[MEASURES];
} errors;

static void note(errors *found, measure which, double error) {
    assert_true(isfinite(error));
    found->of[which] = fmax(found->of[which], error);
}

static errors errors_of(const problem *p, const outcome *found, const outcome *expected) {
    const size_t logits = (size_t)p->images * p->plan.classes, all = p->list.floats;
    const double whole = length_of(expected->gradients, all);
    errors worst = {};
    note(&worst, FORWARD,
         relative_error(found->first_logits, expected->first_logits, nullptr, logits));
    note(&worst, FORWARD, fabs(found->first_loss / expected->first_loss - 1));
    for (const tensor *t = p->list.tensors; t < p->list.tensors + p->list.count; t++) {
        const size_t at = t->offset, size = tensor_size(t);
        /* Where nothing bends a shift, the next normalisation cancels its gradient. */
        if (t->role == ROLE_SHIFT &&
            (p->smooth || length_of(expected->gradients + at, size) < 1e-4 * whole))
            continue;
        note(&worst, TENSOR_GRADIENT,
             relative_error(found->gradients + at, expected->gradients + at, nullptr, size));
        note(&worst, TENSOR_STEPS,
             relative_error(found->weights + at, expected->weights + at, p->weights + at, size));
    }
    note(&worst, WHOLE_GRADIENT,
         relative_error(found->gradients, expected->gradients, nullptr, all));
    note(&worst, WHOLE_STEPS, fabs(found->later_losses / expected->later_losses - 1));
    note(&worst, WHOLE_STEPS,
         relative_error(found->velocities, expected->velocities, nullptr, all));
    note(&worst, WHOLE_STEPS, relative_error(found->logits, expected->logits, nullptr, logits));
    return worst;
}

typedef struct {
    errors always, mostly; /* the latter in all but a third of the cases */
} bounds;

/* In bf16 one value in a hundred tips, so only the smooth problems hold each tensor's gradient. */
static const bounds FP32 = {{{1e-5, 0.02, 0.005, 0.02, 0.03}}, {{1e-5, 2e-5, 1e-5, 2e-4, 1e-5}}};
static const bounds BF16 = {{{0.01, INFINITY, 0.3, 0.35, 0.25}}, {{0.005, 0.4, 0.08, 0.12, 0.08}}};
static const bounds SMOOTH_BF16 = {{{0.002, 0.1, 0.01, 0.02, 0.02}},
                                   {{0.001, 0.04, 0.005, 0.007, 0.005}}};

static void assert_agrees_with_libtorch(const backend *calls, int threads, bool smooth,
                                        bounds within) {
    const backend *reference = backend_open_library("torch");
    assert_non_null(reference);
    int unusual[MEASURES] = {};
    for (int index = 0; index < CASES; index++) {
        problem *p = random_problem(index, smooth);
        outcome expected = solve(reference, p, 1), found = solve(calls, p, threads);
        const errors off = errors_of(p, &found, &expected);
        for (measure which = 0; which < MEASURES; which++) {
            assert_close(off.of[which], 0, within.always.of[which]);
            unusual[which] += off.of[which] > within.mostly.of[which];
        }
        outcome_free(&expected);
        outcome_free(&found);
        problem_free(p);
    }
    for (measure which = 0; which < MEASURES; which++)
        assert_in_range(unusual[which], 0, CASES / 3);
}

static void assert_agrees_in_bf16(const backend *calls, int threads) {
    assert_agrees_with_libtorch(calls, threads, false, BF16);
    assert_agrees_with_libtorch(calls, threads, true, SMOOTH_BF16);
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
    if (strcmp(set->precision, "fp32") == 0)
        assert_agrees_with_libtorch(calls, 1, false, FP32);
    else
        assert_agrees_in_bf16(calls, 1);
}

static void gpu_agrees_with_the_cpu(void **state) {
    (void)state;
    loaded_backend gpu;
    if (!backend_load(&(backend_request){"cuda", "auto", 1}, &gpu))
        skip();
    assert_agrees_in_bf16(gpu.calls, 0);
}

static void threads_change_no_bit(void **state) {
    const kernel_set *set = *state;
    const backend *calls = load_or_skip(set);
    for (int index = 0; index < 3; index++) {
        problem *p = random_problem(index, false);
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
