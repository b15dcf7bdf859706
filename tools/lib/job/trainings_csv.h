/* trainings.csv, a line for each training of a run. docs/formats.md describes its columns. */
#pragma once

#include "job/outcome.h"

/* Any number may be NaN: a candidate that is looked up or goes to a command has no recipe. */
typedef struct {
    const char *role, *genome;
    double iteration, seed, epochs, images, image_size, parameters, flops;
    job_outcome outcome; /* its four scores, and `failure` */
    job_cost cost;       /* without `kernels` */
} training_line;

[[nodiscard]] bool trainings_csv_write(const char *path, const training_line *lines, int count);

/* A new array, or nullptr on a failure, such as the lack of a `needed` column. */
[[nodiscard]] training_line *trainings_csv_read(const char *path, const char *const *needed,
                                                int *count);
void training_lines_free(training_line *lines, int count);
