/* Calibration: makes a model that says 0.9 right nine times in ten. It works on probabilities, so
 * it comes after the mean with the mirror image, and it never changes the order of the classes. */
#pragma once

#include "stats/answers.h"

constexpr float LOWEST_TEMPERATURE = 0.05f;
constexpr float HIGHEST_TEMPERATURE = 20;

typedef struct {
    float temperature; /* below 1 sharpens and above 1 softens; 0 leaves the probabilities alone */
} calibration;

/* Fits on uncalibrated answers for pictures that the model did not learn from. A model that was
 * trained with `balanced` classes takes them to be equally likely, and is fitted for that. With no
 * picture, or with answers that are not finite, the result leaves probabilities alone. */
[[nodiscard]] calibration calibration_fit(const answers *held_out, bool balanced);

/* Sets each row p to softmax(log p / temperature). */
void calibration_apply(calibration fitted, float *probabilities, /* (count, classes) */
                       int count, int classes);

void softmax(float *values, int count);
