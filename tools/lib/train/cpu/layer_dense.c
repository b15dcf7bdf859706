/* The classifier, and a dense layer, which adds a ReLU and dropout to the same product. */
#include "train/cpu/layer.h"
#include "train/cpu/matrix.h"
#include "train/cpu/product.h"

static void open_dense(cpu_layer *self, const layer_setup *setup) {
    self->output_vectors = vectors_open(setup, padded(self->planned.width));
    workers_need(setup->team, MATRIX_SCRATCH_FLOATS);
    const size_t widths = (size_t)self->input_vectors->width + self->output_vectors.width;
    if (setup->trains) /* for the two gradients, transposed */
        self->own = arena_take(setup->memory, padded(setup->images) * widths, sizeof(float));
}

static void linear_forward(cpu_layer *self, const layer_pass *pass) {
    const vectors *in = self->input_vectors, *out = &self->output_vectors;
    const int images = pass->images->count;
    const float *bias = self->tensors[TENSOR_BIAS].weights;
    matrix_multiply(
        (matrix){out->values, images, out->width}, (matrix){in->values, images, in->width},
        (matrix){self->tensors[TENSOR_WEIGHT].weights, in->width, out->width}, pass->team);
    float *row = out->values;
    for (int image = 0; image < images; image++, row += out->width)
        for (int i = 0; i < out->width; i += LANES)
            store(row + i, load(row + i) + load(bias + i));
}

static void linear_backward(cpu_layer *self, const layer_pass *pass) {
    const vectors *in = self->input_vectors, *out = &self->output_vectors;
    const parameter *weight = &self->tensors[TENSOR_WEIGHT];
    const int images = pass->images->count, columns = padded(images);
    matrix_multiply_transposed((matrix){weight->gradients, in->width, out->width},
                               (matrix){in->values, images, in->width},
                               (matrix){out->gradients, images, out->width}, pass->team);
    for (int i = 0; i < out->width; i += LANES) {
        vector sum = splat(0);
        for (ptrdiff_t image = 0; image < images; image++)
            sum += load(out->gradients + image * out->width + i);
        store(self->tensors[TENSOR_BIAS].gradients + i, sum);
    }
    /* Transposing the two small matrices spares transposing the weights. */
    const matrix by_output = {self->own, out->width, columns};
    const matrix by_input = {by_output.values + (ptrdiff_t)out->width * columns, in->width,
                             columns};
    transpose(by_output.values, columns, out->gradients, out->width, images, out->width);
    matrix_multiply(by_input, (matrix){weight->weights, in->width, out->width}, by_output,
                    pass->team);
    transpose(in->gradients, in->width, by_input.values, columns, in->width, images);
}

static void apply_dropout(const cpu_layer *self, float *values, const layer_pass *pass) {
    const float *factors = pass->images->dropout + self->planned.first_dropout_unit;
    for (ptrdiff_t image = 0; image < pass->images->count; image++)
        for (int i = 0; i < self->planned.width; i++)
            values[image * self->output_vectors.width + i] *=
                factors[image * pass->dropout_units + i];
}

static void dense_forward(cpu_layer *self, const layer_pass *pass) {
    const vectors *out = &self->output_vectors;
    linear_forward(self, pass);
    for (int i = 0; i < pass->images->count * out->width; i += LANES)
        store(out->values + i, relu(load(out->values + i)));
    if (pass->training)
        apply_dropout(self, out->values, pass);
}

static void dense_backward(cpu_layer *self, const layer_pass *pass) {
    const vectors *out = &self->output_vectors;
    apply_dropout(self, out->gradients, pass);
    for (int i = 0; i < pass->images->count * out->width; i += LANES)
        store(out->gradients + i, where(load(out->values + i) > 0, load(out->gradients + i)));
    linear_backward(self, pass);
}

const layer_calls DENSE_CALLS = {open_dense, dense_forward, dense_backward, nullptr};
const layer_calls CLASSIFIER_CALLS = {open_dense, linear_forward, linear_backward, nullptr};
