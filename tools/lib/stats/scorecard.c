#include "stats/scorecard.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static double share(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static const float *row_of(const answers *given, int picture) {
    return given->probabilities + (ptrdiff_t)picture * given->classes;
}

static int bin_of(float confidence) {
    return (int)fmin(fmax(ceil((double)confidence * CONFIDENCE_BINS), 1), CONFIDENCE_BINS) - 1;
}

/* The gap between confidence and accuracy in each bin, weighted by the bin's pictures. */
static double calibration_error(const answers *given, const double *weights) {
    double gaps[CONFIDENCE_BINS] = {}, error = 0, total = 0;
    for (int i = 0; i < given->count; i++) {
        const float *row = row_of(given, i);
        const int best = likeliest_class(row, given->classes);
        if (weights[i] > 0)
            gaps[bin_of(row[best])] +=
                weights[i] * ((double)row[best] - (best == given->labels[i]));
        total += weights[i];
    }
    for (int bin = 0; bin < CONFIDENCE_BINS; bin++)
        error += fabs(gaps[bin]);
    return share(error, total);
}

/* Sets all that is a plain count or a mean over the pictures with a weight. */
static void tally(scorecard *card, const answers *given, const double *weights) {
    int *found = allocate(given->classes, sizeof *found);
    double right = 0, right_outputs = 0, loss = 0;
    for (int i = 0; i < given->count; i++) {
        if (weights[i] == 0)
            continue;
        const float *row = row_of(given, i);
        const int label = given->labels[i], best = likeliest_class(row, given->classes);
        for (int c = 0; c < given->classes; c++)
            right_outputs += (row[c] > 0.5f) == (c == label);
        right += best == label;
        found[label] += best == label;
        loss -= logf(row[label] + FLT_MIN);
        card->pictures++;
        card->classes[label].count++;
        card->classes[best].predicted++;
        confidence_bin *bin = &card->bins[bin_of(row[best])];
        *bin = (confidence_bin){bin->count + 1, bin->confidence + row[best],
                                bin->accuracy + (best == label)};
    }
    for (int c = 0; c < given->classes; c++) {
        card->classes[c].precision = share(found[c], card->classes[c].predicted);
        card->classes[c].recall = share(found[c], card->classes[c].count);
    }
    for (confidence_bin *bin = card->bins; bin < card->bins + CONFIDENCE_BINS; bin++)
        *bin = (confidence_bin){bin->count, share(bin->confidence, bin->count),
                                share(bin->accuracy, bin->count)};
    card->left_out = given->count - card->pictures;
    card->accuracy = share(right, card->pictures);
    card->per_output = share(right_outputs, (double)card->pictures * given->classes);
    card->loss = share(loss, card->pictures);
    free(found);
}

/* Returns how many classes have a picture. */
static int average_classes(scorecard *card) {
    int present = 0, largest = 0;
    double recalls = 0;
    for (const class_score *each = card->classes; each < card->classes + card->class_count; each++)
        if (each->count > 0) {
            present++;
            recalls += each->recall;
            largest = each->count > largest ? each->count : largest;
        }
    card->balanced_accuracy = share(recalls, present);
    card->baseline_accuracy = share(largest, card->pictures);
    card->baseline_balanced_accuracy = share(1, present);
    return present;
}

/* Wilson's interval takes every class to vary as a share with the mean recall does. But the rare
 * classes bring most of the noise, and their recall is often nearer a half, so the trials are cut
 * by the ratio of the two variances. The recalls are first drawn toward a half by two hits and two
 * misses shared among the classes, so that a few pictures that are all right don't pass as sure. */
static interval balanced_interval(const scorecard *card, int present, const answers *given,
                                  const double *weights) {
    double *sizes = allocate(card->class_count, sizeof *sizes);
    const double trials = answers_effective_count(given, weights, sizes);
    double mean = 0, variance = 0, scale = 0;
    for (int c = 0; c < card->class_count; c++)
        if (sizes[c] > 0) {
            const double added = 2.0 / present;
            const double recall =
                (card->classes[c].recall * sizes[c] + added) / (sizes[c] + 2 * added);
            mean += recall / present;
            variance += recall * (1 - recall) / sizes[c];
            scale += 1 / sizes[c];
        }
    free(sizes);
    const double ratio = present ? fmin(1, mean * (1 - mean) * scale / variance) : 0;
    return stats_binomial_interval(card->balanced_accuracy, trials * ratio);
}

scorecard scorecard_of(const answers *given, char *const *class_names) {
    scorecard card = {.groups = answers_group_count(given),
                      .class_count = given->classes,
                      .classes = allocate(given->classes, sizeof *card.classes)};
    for (int c = 0; c < given->classes; c++)
        card.classes[c].name = text_format("%s", class_names[c]);
    double *plain = answers_weights(given, false), *balanced = answers_weights(given, true);
    tally(&card, given, plain);
    const int present = average_classes(&card);
    card.accuracy_interval =
        stats_binomial_interval(card.accuracy, answers_effective_count(given, plain, nullptr));
    card.balanced_accuracy_interval = balanced_interval(&card, present, given, balanced);
    card.calibration_error = calibration_error(given, plain);
    card.balanced_calibration_error = calibration_error(given, balanced);
    free(plain);
    free(balanced);
    return card;
}

void scorecard_free(scorecard *card) {
    for (int c = 0; c < card->class_count; c++)
        free(card->classes[c].name);
    free(card->classes);
    *card = (scorecard){};
}
