#include "job/trainings_csv.h"

#define TRAINING(name) MEMBER(training_line, name)
#define OUTCOME(name) MEMBER_AS(#name, training_line, outcome.name)
#define COST(name) MEMBER_AS(#name, training_line, cost.name)

// clang-format off
static const member TRAINING_COLUMNS[] = {
    TRAINING(role), TRAINING(iteration), TRAINING(genome), TRAINING(seed), TRAINING(epochs),
    TRAINING(images), TRAINING(image_size), TRAINING(parameters), TRAINING(flops),
    OUTCOME(accuracy), OUTCOME(balanced_accuracy),
    OUTCOME(per_output), OUTCOME(loss), COST(seconds),
    COST(threads), OUTCOME(failure), {}};
// clang-format on

bool trainings_csv_write(const char *path, const training_line *lines, int count) {
    return members_write_csv(TRAINING_COLUMNS, lines, count, sizeof *lines, path);
}

training_line *trainings_csv_read(const char *path, const char *const *needed, int *count) {
    return members_read_csv(TRAINING_COLUMNS, needed, sizeof(training_line), path, count);
}

void training_lines_free(training_line *lines, int count) {
    members_free_rows(TRAINING_COLUMNS, lines, count, sizeof *lines);
}
