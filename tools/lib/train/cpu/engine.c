/* The cpu back end behind backend.h. */
#include <string.h>

#include "train/cpu/body.h"
#include "train/cpu/head.h"
#include "train/cpu/optimiser.h"

struct engine {
    arena memory;
    workers team;
    parameter_set parameters;
    body body;
    head head;
    float smoothing;
    double loss;
};

static engine *engine_open(const network_plan *plan, const engine_options *options) {
    arena first = {0};
    engine *self = arena_take(&first, 1, sizeof *self);
    *self = (engine){.memory = first, .team = {options->threads}, .smoothing = options->smoothing};
    arena *memory = &self->memory;
    workers *team = &self->team;
    self->parameters = parameters_open(memory, plan, options->trains);
    const parameter *rest =
        body_open(&self->body, memory, team, plan, options, self->parameters.tensors);
    head_open(&self->head, memory, team, plan, options, rest, body_output(&self->body));
    optimiser_open(&self->parameters, team);
    team->scratch = arena_take(memory, team->threads * team->scratch_floats, sizeof(float));
    return self;
}

static void engine_close(engine *self) {
    body_close(&self->body);
    arena memory = self->memory; /* it holds `self` */
    arena_release(&memory);
}

static bool engine_write(engine *self, engine_part part, const float *values) {
    parameters_write(&self->parameters, part, values);
    body_forget_filters(&self->body);
    return true;
}

static bool engine_read(engine *self, engine_part part, float *values) {
    parameters_read(&self->parameters, part, values);
    return true;
}

static bool engine_step(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]) {
    body_forward(&self->body, images, true, &self->team);
    head_forward(&self->head, images, true, &self->team);
    self->loss += head_backward(&self->head, images, self->smoothing, &self->team);
    body_backward(&self->body, images, &self->team);
    optimiser_step(&self->parameters, rules, &self->team);
    return true;
}

static bool engine_take_loss(engine *self, double *sum) {
    *sum = self->loss;
    self->loss = 0;
    return true;
}

static bool engine_predict(engine *self, const batch *images, float *logits) {
    body_forward(&self->body, images, false, &self->team);
    head_forward(&self->head, images, false, &self->team);
    const size_t classes = self->head.classes, stride = padded(self->head.classes);
    for (int image = 0; image < images->count; image++)
        memcpy(logits + image * classes, self->head.logits + image * stride,
               classes * sizeof *logits);
    return true;
}

__attribute__((visibility("default"))) const backend crow_backend = {
    .open = engine_open,
    .close = engine_close,
    .write = engine_write,
    .read = engine_read,
    .step = engine_step,
    .take_loss = engine_take_loss,
    .predict = engine_predict,
};
