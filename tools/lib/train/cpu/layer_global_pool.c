/* Each channel's maximum or mean over the image. */
#include "train/cpu/layer.h"

static void open_pool(cpu_layer *self, const layer_setup *setup) {
    const shape input = self->input_maps.maps[0]->size;
    self->output_vectors = vectors_open(setup, input.channels);
    workers_need(setup->team, shape_size(input));
}

/* One image's activations, (H, W, C), in this thread's scratch memory. */
static sheet activations_of(const cpu_layer *self, int image, const workers *team) {
    const sheet in = sheet_channels_last(own_scratch(team), self->input_maps.maps[0]->size);
    activations_to_sheet(&in, &self->input_maps, (image_span){image, 1});
    return in;
}

static float pixel_share(const cpu_layer *self) {
    return 1 / (float)(self->planned.input.height * self->planned.input.width);
}

static void forward(cpu_layer *self, const layer_pass *pass) {
    const vectors *out = &self->output_vectors;
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++) {
        const sheet in = activations_of(self, image, pass->team);
        for (int c = 0; c < out->width; c += LANES) {
            vector largest = load(in.values + c), sum = splat(0);
            for (ptrdiff_t at = c; at < in.image; at += in.pixel) {
                largest = maximum(largest, load(in.values + at));
                sum += load(in.values + at);
            }
            store(out->values + (ptrdiff_t)(pass->first + image) * out->width + c,
                  self->planned.kind == LAYER_GLOBAL_MAX ? largest : sum * pixel_share(self));
        }
    }
}

/* The gradient goes to the first of the largest values. */
static void max_backward(cpu_layer *self, const layer_pass *pass) {
    const vectors *out = &self->output_vectors;
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++) {
        const sheet in = activations_of(self, image, pass->team);
        for (int c = 0; c < out->width; c += LANES) {
            const vector largest = load(out->values + (ptrdiff_t)image * out->width + c);
            vector gradient = load(out->gradients + (ptrdiff_t)image * out->width + c);
            for (ptrdiff_t at = c; at < in.image; at += in.pixel) {
                const vector_mask chosen = load(in.values + at) == largest;
                store(in.values + at, where(chosen, gradient));
                gradient = where(~chosen, gradient);
            }
        }
        sheet_to_gradients(&self->input_maps, &in, (image_span){image, 1});
    }
}

static void mean_backward(cpu_layer *self, const layer_pass *pass) {
    const vectors *out = &self->output_vectors;
    for (int i = 0; i < pass->images->count * out->width; i += LANES)
        store(out->gradients + i, load(out->gradients + i) * pixel_share(self));
    const sheet same_for_each_pixel = {out->gradients, out->width, LANES, 0, 0};
    sheet_to_gradients(&self->input_maps, &same_for_each_pixel,
                       (image_span){0, pass->images->count});
}

const layer_calls GLOBAL_MAX_CALLS = {open_pool, forward, max_backward, nullptr};
const layer_calls GLOBAL_MEAN_CALLS = {open_pool, forward, mean_backward, nullptr};
