#include "train/cpu/head.h"

#include <math.h>

#include "train/cpu/matrix.h"
#include "train/cpu/product.h"

static int inputs_of(const parameter *layer) {
    return layer->listed.blocks * layer->rows;
}

void head_open(head *self, arena *memory, workers *team, const network_plan *plan,
               const engine_options *options, const parameter *tensors, const map *input) {
    *self = (head){.input = input,
                   .dense = plan->dense,
                   .classes = plan->classes,
                   .dense_layer = plan->dense ? tensors : nullptr,
                   .classifier = plan->dense ? tensors + 2 : tensors};
    const size_t images = padded(options->batch), features = inputs_of(tensors);
    const size_t hidden = padded(plan->dense), classes = padded(plan->classes);
    self->features = arena_take(memory, images * features, sizeof(float));
    self->hidden = arena_take(memory, images * hidden, sizeof(float));
    self->logits = arena_take(memory, images * classes, sizeof(float));
    workers_need(team, MATRIX_SCRATCH_FLOATS);
    if (!options->trains)
        return;
    self->feature_gradients = arena_take(memory, images * features, sizeof(float));
    self->hidden_gradients = arena_take(memory, images * hidden, sizeof(float));
    self->transposed_outputs = arena_take(memory, images * larger(hidden, classes), sizeof(float));
    self->transposed_inputs = arena_take(memory, images * larger(hidden, features), sizeof(float));
}

/* Flattens the map, or without a dense layer takes each channel's maximum. */
void head_take_features(const head *self, image_span images) {
    const int channels = self->input->size.channels;
    const int pixels = self->input->size.height * self->input->size.width;
    const cell *in = self->input->values;
    for (ptrdiff_t image = images.first; image < images.first + images.count; image++) {
        for (int c = 0; c < channels; c += LANES) {
            vector largest = load_cells(in);
            for (int pixel = 0; pixel < pixels; pixel++, in += LANES) {
                largest = maximum(largest, load_cells(in));
                if (self->dense)
                    store(self->features + (image * pixels + pixel) * channels + c, load_cells(in));
            }
            if (!self->dense)
                store(self->features + image * channels + c, largest);
        }
    }
}

static void flatten_backward(const head *self, int images) {
    const int channels = self->input->size.channels;
    const int pixels = self->input->size.height * self->input->size.width;
    cell *out = self->input->gradient;
    for (ptrdiff_t image = 0; image < images; image++)
        for (int c = 0; c < channels; c += LANES)
            for (int pixel = 0; pixel < pixels; pixel++, out += LANES)
                store_cells(
                    out, load(self->feature_gradients + (image * pixels + pixel) * channels + c));
}

static void maximum_backward(const head *self, int images) {
    const int pixels = self->input->size.height * self->input->size.width;
    const cell *in = self->input->values;
    cell *out = self->input->gradient;
    for (int at = 0; at < images * self->input->size.channels; at += LANES) {
        vector gradient = load(self->feature_gradients + at);
        for (int pixel = 0; pixel < pixels; pixel++, in += LANES, out += LANES) {
            vector_mask chosen = load_cells(in) == load(self->features + at);
            store_cells(out, where(chosen, gradient));
            gradient = where(~chosen, gradient);
        }
    }
}

static void linear_forward(float *out, float *in, int images, const parameter *layer,
                           const workers *team) {
    const int inputs = inputs_of(layer), outputs = layer->columns;
    matrix_multiply((matrix){out, images, outputs}, (matrix){in, images, inputs},
                    (matrix){layer->weights, inputs, outputs}, team);
    for (int image = 0; image < images; image++, out += outputs)
        for (int i = 0; i < outputs; i += LANES)
            store(out + i, load(out + i) + load(layer[1].weights + i));
}

static void linear_backward(const head *self, float *in_gradient, float *out_gradient, float *in,
                            int images, const parameter *layer, const workers *team) {
    const int inputs = inputs_of(layer), outputs = layer->columns, columns = padded(images);
    matrix_multiply_transposed((matrix){layer->gradients, inputs, outputs},
                               (matrix){in, images, inputs},
                               (matrix){out_gradient, images, outputs}, team);
    for (int i = 0; i < outputs; i += LANES) {
        vector sum = splat(0);
        for (ptrdiff_t image = 0; image < images; image++)
            sum += load(out_gradient + image * outputs + i);
        store(layer[1].gradients + i, sum);
    }
    /* Transposing the two small matrices spares transposing the weights. */
    transpose(self->transposed_outputs, columns, out_gradient, outputs, images, outputs);
    matrix_multiply((matrix){self->transposed_inputs, inputs, columns},
                    (matrix){layer->weights, inputs, outputs},
                    (matrix){self->transposed_outputs, outputs, columns}, team);
    transpose(in_gradient, inputs, self->transposed_inputs, columns, inputs, images);
}

static void apply_dropout(const head *self, float *values, const batch *images) {
    for (ptrdiff_t image = 0; image < images->count; image++)
        for (int i = 0; i < self->dense; i++)
            values[image * padded(self->dense) + i] *= images->dropout[image * self->dense + i];
}

void head_forward(const head *self, const batch *images, bool training, const workers *team) {
    if (self->dense) {
        linear_forward(self->hidden, self->features, images->count, self->dense_layer, team);
        for (int i = 0; i < images->count * padded(self->dense); i += LANES)
            store(self->hidden + i, relu(load(self->hidden + i)));
        if (training)
            apply_dropout(self, self->hidden, images);
    }
    linear_forward(self->logits, self->dense ? self->hidden : self->features, images->count,
                   self->classifier, team);
}

/* Returns one image's loss, and replaces its logits by their gradient times `weight`. */
static double cross_entropy(float *logits, int classes, int label, float smoothing, float weight) {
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
        logits[c] = weight * (expf(logits[c] - log_total) - target);
    }
    return loss;
}

double head_backward(const head *self, const batch *images, float smoothing, const workers *team) {
    const int count = images->count;
    double loss = 0;
    for (ptrdiff_t image = 0; image < count; image++)
        loss += cross_entropy(self->logits + image * padded(self->classes), self->classes,
                              images->labels[image], smoothing, 1 / (float)count);
    if (self->dense) {
        float *gradients = self->hidden_gradients;
        linear_backward(self, gradients, self->logits, self->hidden, count, self->classifier, team);
        apply_dropout(self, gradients, images);
        for (int i = 0; i < count * padded(self->dense); i += LANES)
            store(gradients + i, where(load(self->hidden + i) > 0, load(gradients + i)));
        linear_backward(self, self->feature_gradients, gradients, self->features, count,
                        self->dense_layer, team);
        flatten_backward(self, count);
    } else {
        linear_backward(self, self->feature_gradients, self->logits, self->features, count,
                        self->classifier, team);
        maximum_backward(self, count);
    }
    return loss / count;
}
