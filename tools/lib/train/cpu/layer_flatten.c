/* Flattening: the vectors are a sheet with its channels last. */
#include "train/cpu/layer.h"

static void open_flatten(cpu_layer *self, const layer_setup *setup) {
    self->output_vectors = vectors_open(setup, (int)shape_size(self->input_maps.maps[0]->size));
}

static sheet sheet_of(const cpu_layer *self, float *values, int first) {
    return sheet_channels_last(values + (ptrdiff_t)first * self->output_vectors.width,
                               self->input_maps.maps[0]->size);
}

static void forward(cpu_layer *self, const layer_pass *pass) {
    const sheet out = sheet_of(self, self->output_vectors.values, pass->first);
    activations_to_sheet(&out, &self->input_maps, (image_span){0, pass->images->count});
}

static void backward(cpu_layer *self, const layer_pass *pass) {
    const sheet gradient = sheet_of(self, self->output_vectors.gradients, 0);
    sheet_to_gradients(&self->input_maps, &gradient, (image_span){0, pass->images->count});
}

const layer_calls FLATTEN_CALLS = {open_flatten, forward, backward, nullptr};
