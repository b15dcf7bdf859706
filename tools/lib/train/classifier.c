#include "train/classifier.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "train/pixels.h"

/* Enough images to repay reading the weights, within a bound on their memory. */
static int batch_size(const classifier *network) {
    constexpr int MOST_PIXELS = 1 << 20;
    constexpr int FEWEST = 2;
    const shape input = network->plan->input;
    const int fitting = (int)larger(FEWEST, MOST_PIXELS / (input.height * input.width));
    return smaller(fitting, network->backend->on_gpu ? MAX_BATCH : MAX_BATCH / 4);
}

/* Each image gives `views` inputs in a row: itself, then its mirror image. */
static void fill_views(float *inputs, const normaliser *how, const uint8_t *pixels, int count,
                       int views) {
    const size_t size = shape_size(how->input);
    for (int i = 0; i < count; i++, inputs += views * size) {
        normalise_image(how, pixels + i * shape_size(how->stored), inputs);
        if (views > 1)
            move_image(inputs + size, inputs, how->input, 0, 0, true);
    }
}

static void average_views(float *probabilities, float *logits, int count, int views, int classes) {
    memset(probabilities, 0, sizeof *probabilities * count * classes);
    for (ptrdiff_t view = 0; view < (ptrdiff_t)count * views; view++, logits += classes) {
        softmax(logits, classes);
        for (int c = 0; c < classes; c++)
            probabilities[view / views * classes + c] += logits[c] / (float)views;
    }
}

bool classify(const classifier *network, shape image, int count, const uint8_t *pixels,
              float *probabilities) {
    if (count == 0)
        return true;
    const network_plan *plan = network->plan;
    const backend *calls = network->backend->calls;
    const int views = network->mirrors ? 2 : 1, step = smaller(count, batch_size(network) / views);
    const engine_options options = {.batch = step * views,
                                    .threads = network->backend->threads,
                                    .on_gpu = network->backend->on_gpu};
    engine *opened = calls->open(plan, &options);
    if (!opened)
        return false;
    const normaliser how = normaliser_of(image, plan->input, network->mean, network->deviation);
    float *inputs = allocate(options.batch * shape_size(plan->input), sizeof *inputs);
    float *logits = allocate((size_t)options.batch * plan->classes, sizeof *logits);
    bool succeeded = calls->write(opened, PART_WEIGHTS, network->weights);
    for (int first = 0; first < count && succeeded; first += step) {
        const int images = smaller(step, count - first);
        fill_views(inputs, &how, pixels + first * shape_size(image), images, views);
        succeeded =
            calls->predict(opened, &(batch){images * views, inputs, nullptr, nullptr}, logits);
        average_views(probabilities + (ptrdiff_t)first * plan->classes, logits, images, views,
                      plan->classes);
    }
    calibration_apply(network->calibration, probabilities, count, plan->classes);
    free(inputs);
    free(logits);
    calls->close(opened);
    return succeeded;
}
