#include "train/cpu/layers.h"

#include "network/kinds.h"

static const layer_calls *const CALLS[LAYER_KINDS] = {
    [LAYER_CONVOLUTION] = &CONVOLUTION_CALLS,
    [LAYER_POINTWISE] = &CONVOLUTION_CALLS,
    [LAYER_DEPTHWISE] = &CONVOLUTION_CALLS,
    [LAYER_ADD] = &ADD_CALLS,
    [LAYER_GLOBAL_MEAN] = &GLOBAL_MEAN_CALLS,
    [LAYER_MAX_POOL] = &MAX_POOL_CALLS,
    [LAYER_FLATTEN] = &FLATTEN_CALLS,
    [LAYER_GLOBAL_MAX] = &GLOBAL_MAX_CALLS,
    [LAYER_DENSE] = &DENSE_CALLS,
    [LAYER_CLASSIFIER] = &CLASSIFIER_CALLS,
};

static shape padded_shape(shape size) {
    return (shape){size.height, size.width, padded(size.channels)};
}

/* Inference needs a map's values, and training its gradient, only from its layer to its last
 * reader. So each map takes the first buffer that is free for that span. */
static void share_buffers(cell *buffer_of[MAX_LAYERS], arena *memory, const network_plan *plan,
                          int images) {
    int chosen[MAX_LAYERS] = {}, busy_until[MAX_LAYERS] = {};
    size_t cells[MAX_LAYERS] = {};
    for (int index = 1; layer_gives_map(&plan->layers[index]); index++) {
        while (busy_until[chosen[index]] >= index)
            chosen[index]++;
        const int buffer = chosen[index];
        busy_until[buffer] = plan_last_reader(plan, index);
        cells[buffer] = larger(cells[buffer], shape_size(padded_shape(plan->layers[index].output)));
    }
    cell *buffers[MAX_LAYERS] = {};
    for (int buffer = 0; cells[buffer]; buffer++)
        buffers[buffer] = arena_take(memory, cells[buffer] * images, sizeof(cell));
    for (int index = 0; index < plan->layer_count; index++)
        buffer_of[index] = buffers[chosen[index]];
}

/* Its scale starts at 1 and the rest at 0, which is what a map without normalisation needs. */
static map open_map(const layer_setup *setup, const layer *of, int images, cell *shared) {
    const shape size = padded_shape(of->output);
    const size_t channels = size.channels;
    float *factors = arena_take(setup->memory, (4 + 2 * (size_t)images) * channels, sizeof(float));
    for (size_t c = 0; c < channels; c++)
        factors[c] = 1;
    cell *values =
        setup->trains ? arena_take(setup->memory, shape_size(size) * images, sizeof(cell)) : shared;
    const bool chooses = setup->trains && of->downsampling == DOWNSAMPLING_POOL;
    return (map){.size = size,
                 .activation =
                     KINDS_OF_LAYER[of->kind].activates ? of->activation : ACTIVATION_NONE,
                 .downsampling = of->downsampling,
                 .sheet_size = of->input,
                 .chosen = chooses ? arena_take(setup->memory, shape_size(size), images) : nullptr,
                 .values = values,
                 .gradient = shared,
                 .scale = factors,
                 .shift = factors + channels,
                 .slope = factors + 2 * channels,
                 .offset = factors + 3 * channels,
                 .sums = factors + 4 * channels};
}

static void connect(cpu_layer *self, cpu_layer *all) {
    for (int i = 0; i < self->planned.input_count; i++) {
        cpu_layer *source = &all[self->planned.inputs[i]];
        if (layer_gives_map(&source->planned))
            self->input_maps.maps[self->input_maps.count++] = &source->output_map;
        else
            self->input_vectors = &source->output_vectors;
    }
}

/* Without batch statistics the convolutions can take a few images at a time, whose maps stay in
 * cache, while the dense layers take many, which repay reading their weights. */
static int images_in_maps(const network_plan *plan, const engine_options *options) {
    constexpr int CACHED_PIXELS = 1 << 16;
    const int cached = divide_up(CACHED_PIXELS, plan->input.height * plan->input.width);
    return options->trains ? options->batch : smaller(options->batch, cached * options->threads);
}

layer_list layers_open(arena *memory, workers *team, const network_plan *plan,
                       const engine_options *options, const parameter_set *parameters) {
    layer_list list = {.layers = arena_take(memory, plan->layer_count, sizeof(cpu_layer)),
                       .count = plan->layer_count,
                       .map_images = images_in_maps(plan, options),
                       .image_floats = shape_size(plan->input),
                       .dropout_units = plan->dropout_units};
    const layer_setup setup = {memory, team, options->batch, options->trains};
    cell *buffer_of[MAX_LAYERS];
    share_buffers(buffer_of, memory, plan, list.map_images);
    for (int index = 1; index < list.count; index++) {
        const layer *planned = &plan->layers[index];
        cpu_layer *self = &list.layers[index];
        *self = (cpu_layer){CALLS[planned->kind], *planned,
                            .tensors = parameters->tensors + parameters->first_of_layer[index]};
        connect(self, list.layers);
        if (layer_gives_map(planned)) {
            self->output_map = open_map(&setup, planned, list.map_images, buffer_of[index]);
            list.first_dense = index + 2; /* past the layer that turns a map into vectors */
        }
        self->calls->open(self, &setup);
    }
    return list;
}

void layers_close(const layer_list *list) {
    for (cpu_layer *each = list->layers + 1; each < list->layers + list->count; each++)
        if (each->calls->close)
            each->calls->close(each);
}

void layers_forget_weights(const layer_list *list) {
    for (int index = 1; index < list->count; index++)
        list->layers[index].prepared = false;
}

static void forward_through(const layer_list *list, int first, int end, const layer_pass *pass) {
    for (cpu_layer *each = list->layers + first; each < list->layers + end; each++) {
        each->calls->forward(each, pass);
        each->output_map.has_gradient = false;
    }
}

const vectors *layers_forward(const layer_list *list, const batch *images, bool training,
                              const workers *team) {
    for (int first = 0; first < images->count; first += list->map_images) {
        const batch part = {.count = smaller(list->map_images, images->count - first),
                            .images = images->images + first * list->image_floats};
        forward_through(list, 1, list->first_dense, &(layer_pass){&part, first, training, team, 0});
    }
    forward_through(list, list->first_dense, list->count,
                    &(layer_pass){images, 0, training, team, list->dropout_units});
    return &list->layers[list->count - 1].output_vectors;
}

void layers_backward(const layer_list *list, const batch *images, const workers *team) {
    const layer_pass pass = {images, 0, true, team, list->dropout_units};
    for (cpu_layer *each = list->layers + list->count - 1; each > list->layers; each--) {
        each->calls->backward(each, &pass);
        for (int m = 0; m < each->input_maps.count; m++)
            each->input_maps.maps[m]->has_gradient = true;
    }
}
