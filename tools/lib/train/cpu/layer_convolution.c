/* A convolution of any kind, its batch normalisation and its activation, over a whole batch. */
#include <math.h>

#include "train/cpu/layer.h"

/* A share ends by transforming the filters' gradient, so it must hold enough pixels to repay that.
 */
constexpr int SHARE_PIXELS = 2048;
constexpr int FEWEST_SHARES = 2;
constexpr int MOST_SHARES = 16;

/* Into how many parts a batch is cut, for threads to take. */
static int share_count(const cpu_layer *self, int images) {
    const int pixels = images * self->planned.input.height * self->planned.input.width;
    int shares = FEWEST_SHARES;
    while (shares < MOST_SHARES && 2 * shares * SHARE_PIXELS <= pixels)
        shares *= 2;
    return smaller(shares, images);
}

static void fill_input(const cpu_layer *self, piece *work, const batch *images, image_span span) {
    if (self->input_maps.count)
        activations_to_sheet(&work->input, &self->input_maps, span);
    else
        work->input.values = (float *)images->images + span.first * shape_size(self->planned.input);
}

static piece run_share(const cpu_layer *self, const batch *images, int share, direction pass,
                       float *scratch) {
    const convolution *kernel = self->own;
    const int shares = share_count(self, images->count);
    const int end = (share + 1) * images->count / shares;
    piece work = kernel->calls->begin(kernel, scratch, pass);
    for (int first = share * images->count / shares; first < end; first += work.images) {
        work.images = smaller(kernel->piece_images, end - first);
        const image_span span = {first, work.images};
        fill_input(self, &work, images, span);
        if (pass == FORWARD) {
            kernel->calls->forward(kernel, &work);
            sheet_to_values(&self->output_map, &work.output, span);
        } else {
            raw_gradient_to_sheet(&work.output, &self->output_map, span);
            kernel->calls->backward(kernel, &work);
            if (self->input_maps.count)
                sheet_to_gradients(&self->input_maps, &work.input_gradient, span);
        }
        work.pieces_done++;
    }
    return work;
}

/* The map's two sums for each channel over the batch, as means over its pixels. */
static void batch_means(double *means /* (2, C) */, const map *of, int images) {
    const int count = 2 * of->size.channels;
    const double share = 1.0 / ((double)images * of->size.height * of->size.width);
    for (int i = 0; i < count; i++)
        means[i] = 0;
    for (int image = 0; image < images; image++)
        for (int i = 0; i < count; i++)
            means[i] += share * of->sums[image * count + i];
}

static float inverse_deviation(float variance) {
    return 1 / sqrtf(variance + NORM_EPSILON);
}

static void normalise_forward(const cpu_layer *self, int images, bool training) {
    const map *out = &self->output_map;
    const parameter *t = self->tensors;
    const int channels = out->size.channels;
    float *mean = training ? t[TENSOR_MEAN].gradients : t[TENSOR_MEAN].weights;
    float *variance = training ? t[TENSOR_VARIANCE].gradients : t[TENSOR_VARIANCE].weights;
    if (training) {
        double means[2 * MAX_WIDTH] = {0};
        batch_means(means, out, images);
        for (int c = 0; c < channels; c++) {
            double spread = means[channels + c] - means[c] * means[c];
            mean[c] = (float)means[c];
            variance[c] = spread < 0 ? 0 : (float)spread;
        }
    }
    for (int c = 0; c < channels; c++) {
        out->scale[c] = t[TENSOR_SCALE].weights[c] * inverse_deviation(variance[c]);
        out->shift[c] = t[TENSOR_SHIFT].weights[c] - mean[c] * out->scale[c];
    }
}

static void normalise_backward(const cpu_layer *self, int images) {
    const map *out = &self->output_map;
    const parameter *t = self->tensors;
    const int channels = out->size.channels;
    const double pixels = (double)images * out->size.height * out->size.width;
    double means[2 * MAX_WIDTH] = {0};
    batch_means(means, out, images);
    for (int c = 0; c < channels; c++) {
        double mean = t[TENSOR_MEAN].gradients[c];
        double inverse = inverse_deviation(t[TENSOR_VARIANCE].gradients[c]);
        double by_shift = means[c], by_scale = (means[channels + c] - mean * by_shift) * inverse;
        t[TENSOR_SHIFT].gradients[c] = (float)(by_shift * pixels);
        t[TENSOR_SCALE].gradients[c] = (float)(by_scale * pixels);
        out->slope[c] = (float)(-out->scale[c] * by_scale * inverse);
        out->offset[c] = (float)(-out->scale[c] * by_shift - out->slope[c] * mean);
    }
}

static convolution *open_kernel(const cpu_layer *self, arena *memory) {
    const int filters = self->output_map.size.channels;
    if (!self->input_maps.count)
        return first_convolution_open(memory, self->planned.input, filters);
    const shape input = self->input_maps.maps[0]->size;
    if (self->planned.kind == LAYER_DEPTHWISE)
        return depthwise_open(memory, input);
    return self->planned.kind == LAYER_POINTWISE ? pointwise_open(memory, input, filters)
                                                 : convolution_open(memory, input, filters);
}

static void open_convolution(cpu_layer *self, const layer_setup *setup) {
    convolution *kernel = open_kernel(self, setup->memory);
    self->own = kernel;
    workers *team = setup->team;
    workers_need(team, kernel->scratch_floats);
    const size_t partial = share_count(self, setup->images) * self->tensors[TENSOR_FILTERS].size;
    if (setup->trains)
        team->partial_floats = larger(team->partial_floats, partial);
}

static void close_convolution(cpu_layer *self) {
    convolution *kernel = self->own;
    if (kernel->calls->close)
        kernel->calls->close(kernel);
}

static void forward(cpu_layer *self, const layer_pass *pass) {
    convolution *kernel = self->own;
    const workers *team = pass->team;
    if (!self->prepared)
        kernel->calls->prepare(kernel, self->tensors[TENSOR_FILTERS].weights, FORWARD,
                               team->threads);
    self->prepared = !pass->training;
    const int shares = share_count(self, pass->images->count);
#pragma omp parallel for num_threads(team->threads) schedule(dynamic)
    for (int share = 0; share < shares; share++)
        run_share(self, pass->images, share, FORWARD, own_scratch(team));
    normalise_forward(self, pass->images->count, pass->training);
}

static void backward(cpu_layer *self, const layer_pass *pass) {
    convolution *kernel = self->own;
    const workers *team = pass->team;
    const parameter *filters = &self->tensors[TENSOR_FILTERS];
    const int shares = share_count(self, pass->images->count);
    float *partial = team->partial_sums;
    normalise_backward(self, pass->images->count);
    kernel->calls->prepare(kernel, filters->weights, BACKWARD, team->threads);
#pragma omp parallel num_threads(team->threads)
    {
#pragma omp for schedule(dynamic)
        for (int share = 0; share < shares; share++) {
            piece work = run_share(self, pass->images, share, BACKWARD, own_scratch(team));
            kernel->calls->finish(kernel, &work, partial + share * filters->size);
        }
#pragma omp for
        for (size_t i = 0; i < filters->size; i += LANES) {
            vector sum = load(partial + i);
            for (int share = 1; share < shares; share++)
                sum += load(partial + share * filters->size + i);
            store(filters->gradients + i, sum);
        }
    }
}

const layer_calls CONVOLUTION_CALLS = {open_convolution, forward, backward, close_convolution};
