/* The sum of feature maps, kept as a map of its own so that it can have an activation. */
#include "train/cpu/layer.h"

static void open_add(cpu_layer *self, const layer_setup *setup) {
    workers_need(setup->team, shape_size(self->output_map.size));
}

static void forward(cpu_layer *self, const layer_pass *pass) {
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++) {
        const sheet sum = sheet_of_planes(own_scratch(pass->team), self->output_map.size);
        activations_to_sheet(&sum, &self->input_maps, (image_span){image, 1});
        sheet_to_values(&self->output_map, &sum, (image_span){image, 1});
    }
}

static void backward(cpu_layer *self, const layer_pass *pass) {
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++) {
        const sheet gradient = sheet_of_planes(own_scratch(pass->team), self->output_map.size);
        raw_gradient_to_sheet(&gradient, &self->output_map, (image_span){image, 1});
        sheet_to_gradients(&self->input_maps, &gradient, (image_span){image, 1});
    }
}

const layer_calls ADD_CALLS = {open_add, forward, backward, nullptr};
