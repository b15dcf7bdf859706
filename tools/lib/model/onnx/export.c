/* ONNX's convolutions keep channels first, so the graph turns the images at its two ends. It keeps
 * to what OpenCV 4.6 reads too: no Mean, no Gemm, and no MatMul with its constant first. */
#include "model/onnx/export.h"

#include <float.h>

#include "model/onnx/layers.h"
#include "train/pixels.h"

/* Shrinks the last axis. That is linear, and its matrix (stored, shrunk) is read off the trainer's
 * own code, a pixel at a time. */
static const char *add_shrinking(onnx_builder *out, const char *label, int stored, int shrunk,
                                 const char *x) {
    const char *name;
    float *matrix = onnx_constant(out, label, INTEGERS(stored, shrunk), &name);
    normaliser how =
        normaliser_of((shape){stored, 1, 1}, (shape){shrunk, 1, 1}, (float[]){0}, (float[]){1});
    for (int from = 0; from < stored; from++) {
        uint8_t pixels[MAX_IMAGE_SIDE] = {0};
        pixels[from] = 1;
        normalise_image(&how, pixels, matrix + (ptrdiff_t)from * shrunk);
    }
    return APPLY(out, "MatMul", x, name);
}

static const char *add_preprocessing(onnx_builder *out, const model *network, const char *x) {
    shape stored = network->image, input = network->plan.input;
    if (stored.height == input.height) {
        x = add_transpose(out, INTEGERS(0, 3, 1, 2), x);
    } else {
        x = add_transpose(out, INTEGERS(0, 3, 2, 1), x);
        x = add_shrinking(out, "shrink.rows", stored.height, input.height, x);
        x = add_transpose(out, INTEGERS(0, 1, 3, 2), x);
    }
    if (stored.width != input.width)
        x = add_shrinking(out, "shrink.columns", stored.width, input.width, x);
    normaliser how = normaliser_of(stored, input, network->mean, network->deviation);
    integers sizes = INTEGERS(input.channels, 1, 1);
    x = APPLY(out, "Mul", x, add_values(out, "input.scale", sizes, how.scale, input.channels));
    return APPLY(out, "Add", x, add_values(out, "input.offset", sizes, how.offset, input.channels));
}

/* A second call shares the first one's weights. */
static const char *add_network(onnx_builder *out, const model *network, const char *x) {
    return APPLY(out, "Softmax", add_layers(out, &network->plan, network->weights, x));
}

static const char *add_mirroring(onnx_builder *out, int width, const char *x) {
    const char *name;
    float *reversal = onnx_constant(out, "mirror", INTEGERS(width, width), &name);
    for (int column = 0; column < width; column++)
        reversal[column * width + width - 1 - column] = 1;
    return APPLY(out, "MatMul", x, name);
}

static const char *scalar(onnx_builder *out, const char *label, float value) {
    return add_values(out, label, INTEGERS(1), &value, 1);
}

static const char *add_mean(onnx_builder *out, const char *first, const char *second) {
    return APPLY(out, "Mul", APPLY(out, "Add", first, second), scalar(out, "half", 0.5f));
}

/* As `calibration_apply`. */
static const char *add_calibration(onnx_builder *out, calibration fitted, const char *x) {
    x = APPLY(out, "Log", APPLY(out, "Add", x, scalar(out, "calibration.floor", FLT_MIN)));
    x = APPLY(out, "Mul", x, scalar(out, "calibration.sharpness", 1 / fitted.temperature));
    return APPLY(out, "Softmax", x);
}

bool model_export_onnx(const model *network, const char *path) {
    const network_plan *plan = &network->plan;
    shape image = network->image;
    const onnx_port input = {"pixels", "(batch, height, width, channels), RGB or grey, 0 to 255",
                             INTEGERS(image.height, image.width, image.channels)};
    const onnx_port result = {"probabilities", "(batch, classes), in the order of class_names",
                              INTEGERS(plan->classes)};
    onnx_builder *out = onnx_new();
    const char *x = add_preprocessing(out, network, input.name);
    const char *answer = add_network(out, network, x);
    if (network->mirrors)
        answer = add_mean(out, answer,
                          add_network(out, network, add_mirroring(out, plan->input.width, x)));
    if (network->calibration.temperature > 0)
        add_calibration(out, network->calibration, answer);

    metadata about = model_metadata(network);
    metadata_add(&about, "input", input.description);
    const bool written = onnx_write(out, input, result, &about, path);
    metadata_free(&about);
    onnx_free(out);
    return written;
}
