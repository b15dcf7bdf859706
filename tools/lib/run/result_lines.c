#include "run/result_lines.h"

#include "base/members.h"
#include "base/memory.h"

#define PREDICTION(name) MEMBER(prediction_line, name)

// clang-format off
static const member FRONT_COLUMNS[] = {
    MEMBER(front_line, genome), MEMBER(front_line, parameters), MEMBER(front_line, flops),
    MEMBER(front_line, fitness), MEMBER(front_line, error), {}};

static const member PREDICTION_COLUMNS[] = {
    PREDICTION(image), PREDICTION(label), PREDICTION(predicted), PREDICTION(probability),
    PREDICTION(file), PREDICTION(label_name), PREDICTION(predicted_name), {}};
// clang-format on

bool front_csv_write(const char *path, const front_line *lines, int count) {
    return members_write_csv(FRONT_COLUMNS, lines, count, sizeof *lines, path);
}

front_line *front_csv_read(const char *path, int *count) {
    return members_read_csv(FRONT_COLUMNS, NAMES("genome", "parameters", "fitness"),
                            sizeof(front_line), path, count);
}

void front_lines_free(front_line *lines, int count) {
    members_free_rows(FRONT_COLUMNS, lines, count, sizeof *lines);
}

bool predictions_csv_write(const char *path, const prediction_line *lines, int count) {
    return members_write_csv(PREDICTION_COLUMNS, lines, count, sizeof *lines, path);
}

prediction_line *predictions_csv_read(const char *path, int *count) {
    return members_read_csv(PREDICTION_COLUMNS, NAMES("image", "label", "predicted", "probability"),
                            sizeof(prediction_line), path, count);
}

void prediction_lines_free(prediction_line *lines, int count) {
    members_free_rows(PREDICTION_COLUMNS, lines, count, sizeof *lines);
}
