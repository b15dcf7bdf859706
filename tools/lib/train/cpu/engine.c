/* The cpu back end behind backend.h. */
#include <math.h>
#include <string.h>

#include "train/cpu/layers.h"
#include "train/cpu/optimiser.h"

struct engine {
    arena memory;
    workers team;
    parameter_set parameters;
    layer_list layers;
    int classes;
    float smoothing;
    double loss;
};

static engine *engine_open(const network_plan *plan, const engine_options *options) {
    arena first = {};
    engine *self = arena_take(&first, 1, sizeof *self);
    *self = (engine){.memory = first,
                     .team = {.threads = options->threads},
                     .classes = plan->classes,
                     .smoothing = options->smoothing};
    arena *memory = &self->memory;
    workers *team = &self->team;
    self->parameters = parameters_open(memory, plan, options->trains);
    self->layers = layers_open(memory, team, plan, options, &self->parameters);
    optimiser_open(&self->parameters, team);
    team->scratch = arena_take(memory, team->threads * team->scratch_floats, sizeof(float));
    team->partial_sums = arena_take(memory, team->partial_floats, sizeof(float));
    return self;
}

static void engine_close(engine *self) {
    layers_close(&self->layers);
    arena memory = self->memory; /* it holds `self` */
    arena_release(&memory);
}

static bool engine_write(engine *self, engine_part part, const float *values) {
    parameters_write(&self->parameters, part, values);
    layers_forget_weights(&self->layers);
    return true;
}

static bool engine_read(engine *self, engine_part part, float *values) {
    parameters_read(&self->parameters, part, values);
    return true;
}

/* Returns one image's loss, and sets its logits' gradient times `weight`. */
static double cross_entropy(float *gradient, const float *logits, int classes, int label,
                            float smoothing, float weight) {
    float largest = logits[0];
    for (int c = 1; c < classes; c++)
        largest = logits[c] > largest ? logits[c] : largest;
    double total = 0, loss = 0;
    for (int c = 0; c < classes; c++)
        total += expf(logits[c] - largest);
    const float log_total = largest + (float)log(total);
    for (int c = 0; c < classes; c++) {
        float target = smoothing / (float)classes + (c == label ? 1 - smoothing : 0);
        loss += target * (log_total - logits[c]);
        gradient[c] = weight * (expf(logits[c] - log_total) - target);
    }
    return loss;
}

static bool engine_step(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]) {
    const vectors *logits = layers_forward(&self->layers, images, true, &self->team);
    double loss = 0;
    for (ptrdiff_t image = 0; image < images->count; image++)
        loss += cross_entropy(logits->gradients + image * logits->width,
                              logits->values + image * logits->width, self->classes,
                              images->labels[image], self->smoothing, 1 / (float)images->count);
    self->loss += loss / images->count;
    layers_backward(&self->layers, images, &self->team);
    optimiser_step(&self->parameters, rules, &self->team);
    return true;
}

static bool engine_take_loss(engine *self, double *sum) {
    *sum = self->loss;
    self->loss = 0;
    return true;
}

static bool engine_predict(engine *self, const batch *images, float *logits) {
    const vectors *found = layers_forward(&self->layers, images, false, &self->team);
    for (ptrdiff_t image = 0; image < images->count; image++)
        memcpy(logits + image * self->classes, found->values + image * found->width,
               self->classes * sizeof *logits);
    return true;
}

[[gnu::visibility("default")]] const backend crow_backend = {
    .open = engine_open,
    .close = engine_close,
    .write = engine_write,
    .read = engine_read,
    .step = engine_step,
    .take_loss = engine_take_loss,
    .predict = engine_predict,
};
