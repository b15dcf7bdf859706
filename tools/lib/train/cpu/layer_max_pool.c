/* 2x2 max-pooling, an image at a time. */
#include "train/cpu/layer.h"

static void open_pool(cpu_layer *self, const layer_setup *setup) {
    const shape input = self->planned.input;
    workers_need(setup->team, (size_t)input.height * input.width * LANES);
}

static void forward(cpu_layer *self, const layer_pass *pass) {
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++)
        pool_forward(&self->output_map, &self->input_maps, image, own_scratch(pass->team));
}

static void backward(cpu_layer *self, const layer_pass *pass) {
#pragma omp parallel for num_threads(pass->team->threads)
    for (int image = 0; image < pass->images->count; image++)
        pool_backward(&self->output_map, &self->input_maps, image, own_scratch(pass->team));
}

const layer_calls MAX_POOL_CALLS = {open_pool, forward, backward, nullptr};
