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

static double balanced_accuracy(const int *right, const int *seen, int classes) {
    double sum = 0;
    int present = 0;
    for (int c = 0; c < classes; c++) {
        sum += seen[c] ? (double)right[c] / seen[c] : 0;
        present += seen[c] > 0;
    }
    return sum / present;
}

scores scores_of(int count, int classes, const float *probabilities, const uint16_t *labels) {
    int *right = allocate(classes, sizeof *right), *seen = allocate(classes, sizeof *seen);
    int64_t correct = 0, correct_outputs = 0;
    double loss = 0;
    for (int i = 0; i < count; i++, probabilities += classes) {
        const int label = labels[i];
        const int best = likeliest_class(probabilities, classes);
        for (int c = 0; c < classes; c++)
            correct_outputs += (probabilities[c] > 0.5f) == (c == label);
        correct += best == label;
        right[label] += best == label;
        seen[label]++;
        loss -= logf(probabilities[label] + FLT_MIN);
    }
    const scores result = {.count = count,
                           .accuracy = (double)correct / count,
                           .balanced = balanced_accuracy(right, seen, classes),
                           .per_output = (double)correct_outputs / ((double)count * classes),
                           .loss = loss / count};
    free(right);
    free(seen);
    return result;
}
