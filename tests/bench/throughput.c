#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "network/plan_json.h"
#include "train/classifier.h"
#include "train/trainer.h"

static const char USAGE[] =
    "\nTimes the plan on standard input on random images, and prints JSON. The figure is that of "
    "a\n"
    "long run less a run of one batch: it leaves out start-up, and holds everything else.";

constexpr int BATCH = 128;
constexpr int DATA_BYTES = 12 << 20;

typedef struct {
    training job;
    float *weights; /* null to time training */
} subject;

static dataset random_images(const network_plan *plan) {
    const int count = BATCH * (int)fmax(1, DATA_BYTES / (double)shape_size(plan->input) / BATCH);
    const size_t bytes = count * shape_size(plan->input);
    uint8_t *pixels = allocate(bytes, 1);
    uint16_t *labels = allocate(count, sizeof *labels);
    gsl_rng *rng = random_stream(1, "bench", 0, 0);
    for (size_t i = 0; i < bytes; i++)
        pixels[i] = (uint8_t)gsl_rng_get(rng);
    for (int i = 0; i < count; i++)
        labels[i] = random_below(rng, plan->classes);
    gsl_rng_free(rng);
    return (dataset){.image = plan->input,
                     .classes = plan->classes,
                     .training = {0, count},
                     .pixels = pixels,
                     .labels = labels,
                     .mean = {128, 128, 128, 128},
                     .deviation = {74, 74, 74, 74},
                     .mirrors = true};
}

static float *train_on(training job, int batches) {
    job.epochs = (double)batches * BATCH / job.images.count;
    trained_network trained;
    must(train_network(&job, &trained) == TRAINED);
    return trained.weights;
}

/* Each pass over the images pays for start-up again, as a validation split of that size would. */
static void infer_on(const subject *timed, int batches) {
    const dataset *data = timed->job.data;
    const classifier network = {&timed->job.plan, timed->weights, data->mean, data->deviation,
                                .backend = timed->job.backend};
    const int count = data->training.count;
    float *probabilities = allocate((size_t)count * data->classes, sizeof *probabilities);
    for (int left = batches * BATCH; left > 0; left -= count)
        must(classify(&network, data->image, left < count ? left : count, data->pixels,
                      probabilities));
    free(probabilities);
}

static double seconds_for(const subject *timed, int batches) {
    const double start = clock_seconds();
    if (timed->weights)
        infer_on(timed, batches);
    else
        free(train_on(timed->job, batches));
    return clock_seconds() - start;
}

static double images_per_second(const subject *timed, double seconds) {
    const double one = fmin(seconds_for(timed, 1), seconds_for(timed, 1));
    for (int batches = 1 + (int)ceil(seconds / one);; batches *= 2) {
        const double rest = seconds_for(timed, batches) - one;
        if (rest > seconds / 2)
            return (batches - 1) * BATCH / rest;
    }
}

/* Inference takes as long with any weights that are not tiny. */
static float *random_weights(const network_plan *plan) {
    tensor_list list;
    tensors_list(plan, &list);
    float *weights = allocate(list.floats, sizeof *weights);
    gsl_rng *rng = random_stream(1, "bench", 1, 0);
    for (const tensor *t = list.tensors; t < list.tensors + list.count; t++)
        for (size_t i = 0; i < tensor_size(t); i++)
            weights[t->offset + i] = t->role == ROLE_SCALE || t->role == ROLE_VARIANCE
                                         ? 1
                                         : (float)gsl_ran_flat(rng, -0.05, 0.05);
    gsl_rng_free(rng);
    return weights;
}

/* Not getrusage, whose peak starts at that of the process that started this one. */
static double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "re");
    char line[256] = "";
    while (status && fgets(line, sizeof line, status) && strncmp(line, "VmHWM:", 6) != 0)
        ;
    if (status)
        fclose(status);
    return strtod(line + 6, nullptr) * 1024 / 1e6;
}

int main(int argc, char **argv) {
    backend_request request = {"cpu", "auto", 1};
    const char *kernels = nullptr;
    double seconds = 2;
    bool infers = false;
    const option options[] = {
        {"backend", "NAME", "cpu, torch or cuda (cpu)", .text = &request.name},
        {"precision", "NAME", "fp32, bf16 or auto (auto)", .text = &request.precision},
        {"kernels", "NAME", "use this build, such as cpu-avx2", .text = &kernels},
        {"threads", "N", "(1)", .integer = &request.threads},
        {"seconds", "S", "about how long to measure (2)", .number = &seconds},
        {"inference", nullptr, "time inference in place of training", .flag = &infers},
        {0}};
    options_parse(argc, argv, USAGE, options);

    loaded_backend loaded;
    must(backend_load(&request, &loaded));
    if (kernels) {
        loaded.kernels = kernels;
        loaded.calls = backend_open_library(kernels);
        must(loaded.calls);
    }
    subject timed = {{.batch = BATCH, .seed = 1, .backend = &loaded}, nullptr};
    cJSON *plan = json_read("-");
    must(plan && plan_from_json(plan, &timed.job.plan));
    const dataset data = random_images(&timed.job.plan);
    timed.job.data = &data;
    timed.job.images = data.training;
    timed.weights = infers ? random_weights(&timed.job.plan) : nullptr;

    cJSON *result = cJSON_CreateObject();
    cJSON_AddNumberToObject(result, "speed", images_per_second(&timed, seconds));
    cJSON_AddNumberToObject(result, "megabytes", peak_megabytes());
    cJSON_AddStringToObject(result, "precision", loaded.precision);
    cJSON_AddStringToObject(result, "setting", loaded.kernels);
    must(json_write(nullptr, result));
    free(timed.weights);
    return 0;
}
