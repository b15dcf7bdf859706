/* Reads a finished fitness study, and groups its trainings by recipe. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/memory.h"
#include "base/path.h"
#include "job/trainings_csv.h"
#include "paper/study.h"

enum { ACCURACY, LOSS, SECONDS, IMAGES, EPOCHS, SIDE, SEED, NUMBERS };

/* Fills (NUMBERS, trainings). The loss is negated, so that higher is better throughout. */
static bool take_numbers(double *numbers, const csv_table *list, const training_line *done,
                         const char *path) {
    const int count = list->row_count;
    for (int row = 0; row < count; row++) {
        const training_line *line = &done[row];
        if (!line->genome ||
            strcmp(line->genome, csv_text(list, row, csv_column(list, "genome"))) != 0)
            return fail("%s is not the result of %s; run the study again", path, list->name);
        const double cells[NUMBERS] = {
            line->outcome.accuracy, -line->outcome.loss, line->cost.seconds, line->images,
            line->epochs,           line->image_size,    line->seed};
        for (int i = 0; i < NUMBERS; i++) {
            if (isnan(cells[i]))
                return fail("%s lacks a number for %s; the study needs every training to succeed",
                            path, line->genome);
            numbers[i * count + row] = cells[i];
        }
    }
    return true;
}

static bool read_numbers(double *numbers, const csv_table *list, const char *path) {
    int count;
    training_line *done = trainings_csv_read(
        path,
        NAMES("accuracy", "loss", "seconds", "images", "epochs", "image_size", "seed", "genome"),
        &count);
    const bool read = done &&
                      (count == list->row_count ||
                       fail("%s has %d of the %d trainings in %s; run the study to its end", path,
                            count, list->row_count, list->name)) &&
                      take_numbers(numbers, list, done, path);
    training_lines_free(done, count);
    return read;
}

/* The number of rows from `start` on whose first `depth` columns are the same. */
static int run_length(const csv_table *list, const int *columns, int depth, int start) {
    int end = start;
    for (; end < list->row_count; end++)
        for (int i = 0; i < depth; i++)
            if (strcmp(csv_text(list, end, columns[i]), csv_text(list, start, columns[i])) != 0)
                return end - start;
    return end - start;
}

static bool analyse(study *found, const csv_table *list, const int *columns, const double *all) {
    size_t count = list->row_count;
    int networks = found->networks = run_length(list, columns, 2, 0);
    if (networks < 2 || networks > MAX_STUDY_NETWORKS)
        return fail("%s lists %d networks, which makes no study", list->name, networks);
    double truth[MAX_STUDY_NETWORKS];
    int long_seeds = run_length(list, columns, 1, 0) / networks;
    for (int network = 0; network < networks; network++)
        truth[network] = gsl_stats_mean(all + ACCURACY * count + network, networks, long_seeds);
    for (int start = 0, length; start < list->row_count; start += length) {
        length = run_length(list, columns, 1, start);
        if (length % networks || found->row_count == MAX_STUDY_RECIPES)
            return fail("%s, line %d: not a list that plan-study wrote", list->name,
                        list->rows[start].line);
        const double *at = all + start;
        int seeds = length / networks;
        bool own = at[SEED * count] != at[SEED * count + 1];
        found->rows[found->row_count++] = (study_row){
            {(int)at[IMAGES * count], at[EPOCHS * count], (int)at[SIDE * count], seeds, own},
            gsl_stats_mean(at + SECONDS * count, 1, length),
            study_analyse(at + ACCURACY * count, truth, seeds, networks, own),
            study_analyse(at + LOSS * count, truth, seeds, networks, own),
        };
    }
    found->rows[0].by_top_1.correlation = found->rows[0].by_loss.correlation = NAN;
    return true;
}

bool study_read(study *found, const char *folder) {
    *found = (study){0};
    csv_table list;
    int columns[3];
    bool read = csv_read(&list, path_of("%s/list.csv", folder).text) &&
                csv_find_header(&list, NAMES("recipe", "repeat", "genome"), 3, columns);
    double *numbers = allocate(list.row_count, NUMBERS * sizeof *numbers);
    read = read && read_numbers(numbers, &list, path_of("%s/trainings.csv", folder).text) &&
           analyse(found, &list, columns, numbers);
    free(numbers);
    csv_release(&list);
    return read;
}
