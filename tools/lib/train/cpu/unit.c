#include "train/cpu/unit.h"

#include <math.h>

/* A share ends by transforming the filters' gradient, so it must hold enough pixels to repay that.
 */
enum { SHARE_PIXELS = 2048, FEWEST_SHARES = 2, MOST_SHARES = 16 };

int unit_shares(const unit *self, int images) {
    const int pixels = images * self->output.size.height * self->output.size.width;
    int shares = FEWEST_SHARES;
    while (shares < MOST_SHARES && 2 * shares * SHARE_PIXELS <= pixels)
        shares *= 2;
    return smaller(shares, images);
}

static void fill_input(const unit *self, piece *work, const batch *images, image_span span) {
    if (self->sources.count)
        activations_to_sheet(&work->input, &self->sources, span);
    else
        work->input.values =
            (float *)images->images + span.first * shape_size(self->convolution->input);
}

static piece run_share(const unit *self, const batch *images, int share, direction pass,
                       float *scratch) {
    const convolution *layer = self->convolution;
    const int shares = unit_shares(self, images->count);
    const int end = (share + 1) * images->count / shares;
    piece work = layer->calls->begin(layer, scratch, pass);
    for (int first = share * images->count / shares; first < end; first += work.images) {
        work.images = smaller(layer->piece_images, end - first);
        const image_span span = {first, work.images};
        fill_input(self, &work, images, span);
        if (pass == FORWARD) {
            layer->calls->forward(layer, &work);
            sheet_to_values(&self->output, &work.output, span);
        } else {
            raw_gradient_to_sheet(&work.output, &self->output, span);
            layer->calls->backward(layer, &work);
            if (self->sources.count)
                sheet_to_gradients(&self->sources, &work.input_gradient, span);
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

static void normalise_forward(const unit *self, int images, bool training) {
    const map *out = &self->output;
    const parameter *t = self->tensors;
    const int channels = out->size.channels;
    float *mean = training ? t[UNIT_MEAN].gradients : t[UNIT_MEAN].weights;
    float *variance = training ? t[UNIT_VARIANCE].gradients : t[UNIT_VARIANCE].weights;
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
        out->scale[c] = t[UNIT_SCALE].weights[c] * inverse_deviation(variance[c]);
        out->shift[c] = t[UNIT_SHIFT].weights[c] - mean[c] * out->scale[c];
    }
}

static void normalise_backward(const unit *self, int images) {
    const map *out = &self->output;
    const parameter *t = self->tensors;
    const int channels = out->size.channels;
    const double pixels = (double)images * out->size.height * out->size.width;
    double means[2 * MAX_WIDTH] = {0};
    batch_means(means, out, images);
    for (int c = 0; c < channels; c++) {
        double mean = t[UNIT_MEAN].gradients[c];
        double inverse = inverse_deviation(t[UNIT_VARIANCE].gradients[c]);
        double by_shift = means[c], by_scale = (means[channels + c] - mean * by_shift) * inverse;
        t[UNIT_SHIFT].gradients[c] = (float)(by_shift * pixels);
        t[UNIT_SCALE].gradients[c] = (float)(by_scale * pixels);
        out->slope[c] = (float)(-out->scale[c] * by_scale * inverse);
        out->offset[c] = (float)(-out->scale[c] * by_shift - out->slope[c] * mean);
    }
}

void unit_forward(unit *self, const batch *images, bool training, const workers *team) {
    convolution *layer = self->convolution;
    if (!self->prepared)
        layer->calls->prepare(layer, self->tensors[UNIT_FILTERS].weights, FORWARD, team->threads);
    self->prepared = !training;
    const int shares = unit_shares(self, images->count);
#pragma omp parallel for num_threads(team->threads) schedule(dynamic)
    for (int share = 0; share < shares; share++)
        run_share(self, images, share, FORWARD, own_scratch(team));
    normalise_forward(self, images->count, training);
    self->output.has_gradient = false;
}

void unit_backward(unit *self, const batch *images, float *partial, const workers *team) {
    convolution *layer = self->convolution;
    const parameter *filters = &self->tensors[UNIT_FILTERS];
    const int shares = unit_shares(self, images->count);
    normalise_backward(self, images->count);
    layer->calls->prepare(layer, filters->weights, BACKWARD, team->threads);
#pragma omp parallel num_threads(team->threads)
    {
#pragma omp for schedule(dynamic)
        for (int share = 0; share < shares; share++) {
            piece work = run_share(self, images, share, BACKWARD, own_scratch(team));
            layer->calls->finish(layer, &work, partial + share * filters->size);
        }
#pragma omp for
        for (size_t i = 0; i < filters->size; i += LANES) {
            vector sum = load(partial + i);
            for (int share = 1; share < shares; share++)
                sum += load(partial + share * filters->size + i);
            store(filters->gradients + i, sum);
        }
    }
    for (int m = 0; m < self->sources.count; m++)
        self->sources.maps[m]->has_gradient = true;
}
