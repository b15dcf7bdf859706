/* How well a model's answers match the labels. Runs and `score` share this, and its JSON. */
#pragma once

#include <cjson/cJSON.h>

#include "stats/answers.h"
#include "stats/describe.h"

constexpr int CONFIDENCE_BINS = 15;

typedef struct {
    char *name;
    int count, predicted; /* pictures with this label; pictures that the model put here */
    double precision;     /* NaN if none was put here */
    double recall;        /* NaN if none has this label */
} class_score;

/* The pictures whose highest probability lies in one fifteenth of the range from 0 to 1. */
typedef struct {
    int count;
    double confidence, accuracy; /* the mean of that probability, and the share that is right */
} confidence_bin;

/* Shares run from 0 to 1, and are NaN if no picture counts. Intervals are at 95%, and count each
 * group of copies as one trial. The balanced figures weigh each class that has a picture alike. */
typedef struct {
    int pictures, groups, left_out;
    double accuracy, balanced_accuracy;
    interval accuracy_interval, balanced_accuracy_interval;
    double baseline_accuracy, baseline_balanced_accuracy; /* of always guessing the largest class */
    double calibration_error, balanced_calibration_error; /* expected, over the bins */
    double per_output; /* share of all outputs on the right side of 0.5: the paper's measure */
    double loss;       /* cross-entropy; not finite if the probabilities aren't */
    int class_count;
    class_score *classes;
    confidence_bin bins[CONFIDENCE_BINS];
} scorecard;

/* The names (classes) are copied. Release the result with `scorecard_free`. */
[[nodiscard]] scorecard scorecard_of(const answers *given, char *const *class_names);
void scorecard_free(scorecard *card);

/* A new object, whose fields are named as the struct's. docs/models.md lists them. */
[[nodiscard]] cJSON *scorecard_to_json(const scorecard *card);

/* Fails, naming the field, and leaves nothing to free. */
[[nodiscard]] bool scorecard_from_json(const cJSON *object, scorecard *card);
