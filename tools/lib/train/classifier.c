#include "train/classifier.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "train/pixels.h"

/* Enough images to repay reading the weights; few enough that large ones stay near the cache. */
static int batch_size(const classifier *network, int count) {
    enum { CPU_PIXELS = 1 << 16, GPU_PIXELS = 1 << 20, FEWEST = 32 };
    const shape input = network->plan->input;
    int images =
        (network->backend->on_gpu ? GPU_PIXELS : CPU_PIXELS) / (input.height * input.width);
    images = images < FEWEST ? FEWEST : images;
    images = images > MAX_BATCH ? MAX_BATCH : images;
    return count < images ? count : images;
}

static void softmax(float *values, int count) {
    float largest = values[0], total = 0;
    for (int i = 1; i < count; i++)
        largest = values[i] > largest ? values[i] : largest;
    for (int i = 0; i < count; i++)
        total += values[i] = expf(values[i] - largest);
    for (int i = 0; i < count; i++)
        values[i] /= total;
}

bool classify(const classifier *network, shape image, int count, const uint8_t *pixels,
              float *probabilities) {
    if (count == 0)
        return true;
    const network_plan *plan = network->plan;
    const backend *calls = network->backend->calls;
    const engine_options options = {.batch = batch_size(network, count),
                                    .threads = network->backend->threads,
                                    .on_gpu = network->backend->on_gpu};
    engine *opened = calls->open(plan, &options);
    if (!opened)
        return false;
    const normaliser how = normaliser_of(image, plan->input, network->mean, network->deviation);
    const size_t input_size = shape_size(plan->input), classes = plan->classes;
    float *inputs = allocate(options.batch * input_size, sizeof *inputs);
    bool succeeded = calls->write(opened, PART_WEIGHTS, network->weights);
    for (int first = 0; first < count && succeeded; first += options.batch) {
        batch images = {.count = count - first < options.batch ? count - first : options.batch,
                        .images = inputs};
        for (int i = 0; i < images.count; i++)
            normalise_image(&how, pixels + (first + i) * shape_size(image),
                            inputs + i * input_size);
        succeeded = calls->predict(opened, &images, probabilities + first * classes);
    }
    for (int i = 0; i < count && succeeded; i++)
        softmax(probabilities + i * classes, plan->classes);
    free(inputs);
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
        int best = 0;
        for (int c = 0; c < classes; c++) {
            best = probabilities[c] > probabilities[best] ? c : best;
            correct_outputs += (probabilities[c] > 0.5f) == (c == label);
        }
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
