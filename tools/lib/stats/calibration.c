#include "stats/calibration.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

void softmax(float *values, int count) {
    const float largest = values[likeliest_class(values, count)];
    float total = 0;
    for (int i = 0; i < count; i++)
        total += values[i] = expf(values[i] - largest);
    for (int i = 0; i < count; i++)
        values[i] /= total;
}

static float logarithm(float probability) {
    return logf(probability + FLT_MIN);
}

void calibration_apply(calibration fitted, float *probabilities, int count, int classes) {
    for (int i = 0; fitted.temperature > 0 && i < count; i++, probabilities += classes) {
        for (int c = 0; c < classes; c++)
            probabilities[c] = logarithm(probabilities[c]) / fitted.temperature;
        softmax(probabilities, classes);
    }
}

/* The weighted mean, over the pictures, of the log-probability that the calibrated model expects
 * its label to have had. It falls as the temperature rises. */
static double expected_logarithm(const answers *given, const float *logarithms,
                                 const double *weights, float temperature) {
    float *row = allocate(given->classes, sizeof *row);
    double mean = 0;
    for (int i = 0; i < given->count; i++, logarithms += given->classes) {
        for (int c = 0; c < given->classes; c++)
            row[c] = logarithms[c] / temperature;
        softmax(row, given->classes);
        for (int c = 0; c < given->classes; c++)
            mean += weights[i] * row[c] * logarithms[c];
    }
    free(row);
    return mean;
}

/* The same for the labels as they are. As in Platt's scaling, 1 / (n + 2) of each label goes to its
 * strongest rival, so that n right answers of n give a confidence near (n + 1) / (n + 2), not 1. */
static double observed_logarithm(const answers *given, const float *logarithms,
                                 const double *weights) {
    const double doubt = 1 / (answers_effective_count(given, weights, nullptr) + 2);
    double mean = 0;
    for (int i = 0; i < given->count; i++, logarithms += given->classes) {
        float rival = logarithm(0);
        for (int c = 0; c < given->classes; c++)
            rival = c == given->labels[i] ? rival : fmaxf(rival, logarithms[c]);
        mean += weights[i] * ((1 - doubt) * logarithms[given->labels[i]] + doubt * rival);
    }
    return mean;
}

/* The cross-entropy is lowest where the two means above are equal, which bisection finds. */
calibration calibration_fit(const answers *held_out, bool balanced) {
    constexpr int HALVINGS = 16;
    const size_t size = (size_t)held_out->count * held_out->classes;
    float *logarithms = allocate(size, sizeof *logarithms);
    bool usable = answers_group_count(held_out) > 0;
    for (size_t i = 0; i < size; i++) {
        logarithms[i] = logarithm(held_out->probabilities[i]);
        usable = usable && isfinite(logarithms[i]);
    }
    double *weights = answers_weights(held_out, balanced);
    const double observed = observed_logarithm(held_out, logarithms, weights);
    calibration fitted = {};
    float low = LOWEST_TEMPERATURE, high = HIGHEST_TEMPERATURE;
    for (int step = 0; usable && step < HALVINGS; step++) {
        fitted.temperature = sqrtf(low * high);
        if (expected_logarithm(held_out, logarithms, weights, fitted.temperature) > observed)
            low = fitted.temperature;
        else
            high = fitted.temperature;
    }
    free(weights);
    free(logarithms);
    return fitted;
}
