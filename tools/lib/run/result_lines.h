/* front.csv and predictions.csv. docs/formats.md describes their columns. Each reader gives a new
 * array, or nullptr on a failure. */
#pragma once

typedef struct {
    const char *genome;
    double parameters, flops, fitness, error;
} front_line;

[[nodiscard]] bool front_csv_write(const char *path, const front_line *lines, int count);
[[nodiscard]] front_line *front_csv_read(const char *path, int *count);
void front_lines_free(front_line *lines, int count);

typedef struct {
    int image, label, predicted;
    double probability;
    const char *file, *label_name, *predicted_name; /* nullptr in files of version 0.1.0 */
} prediction_line;

[[nodiscard]] bool predictions_csv_write(const char *path, const prediction_line *lines, int count);
[[nodiscard]] prediction_line *predictions_csv_read(const char *path, int *count);
void prediction_lines_free(prediction_line *lines, int count);
