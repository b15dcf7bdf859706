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
    int body_images; /* at a time */
    size_t image_floats;
    float smoothing;
    double loss;
};

/* Without batch statistics the body can take a few images at a time, whose maps stay in cache,
 * while the head takes many, which repay reading its weights. */
static int images_for_body(const network_plan *plan, const engine_options *options) {
    enum { CACHED_PIXELS = 1 << 16 };
    const int cached = divide_up(CACHED_PIXELS, plan->input.height * plan->input.width);
    return options->trains ? options->batch : smaller(options->batch, cached * options->threads);
}

static engine *engine_open(const network_plan *plan, const engine_options *options) {
    arena first = {0};
    engine *self = arena_take(&first, 1, sizeof *self);
    *self = (engine){.memory = first, .team = {options->threads}, .smoothing = options->smoothing};
    arena *memory = &self->memory;
    workers *team = &self->team;
    self->parameters = parameters_open(memory, plan, options->trains);
    self->image_floats = shape_size(plan->input);
    self->body_images = images_for_body(plan, options);
    engine_options for_body = *options;
    for_body.batch = self->body_images;
    const parameter *rest =
        body_open(&self->body, memory, team, plan, &for_body, self->parameters.tensors);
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

static void forward(engine *self, const batch *images, bool training) {
    for (int first = 0; first < images->count; first += self->body_images) {
        const batch part = {.count = smaller(self->body_images, images->count - first),
                            .images = images->images + first * self->image_floats};
        body_forward(&self->body, &part, training, &self->team);
        head_take_features(&self->head, (image_span){first, part.count});
    }
    head_forward(&self->head, images, training, &self->team);
}

static bool engine_step(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]) {
    forward(self, images, true);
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
    forward(self, images, false);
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
