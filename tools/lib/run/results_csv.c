/* From a run's results to the lines of its CSV files, which only borrow their texts. */
#include <stdlib.h>

#include "base/memory.h"
#include "job/trainings_csv.h"
#include "run/result_lines.h"
#include "run/results.h"
#include "search/pareto.h"

static training_line line_of_training(const training_row *row, const char *genome_name) {
    return (training_line){.role = TRAINING_ROLE_NAMES[row->role],
                           .genome = genome_name,
                           .iteration = NAN,
                           .seed = row->spec.seed,
                           .epochs = row->spec.epochs,
                           .images = row->spec.images,
                           .image_size = row->spec.image_size,
                           .parameters = row->outcome.trained_parameters,
                           .flops = row->outcome.trained_flops,
                           .outcome = row->outcome,
                           .cost = row->cost};
}

static training_line line_of_candidate(const run_context *run, const history_row *row) {
    const training_row trained = {.role = AS_CANDIDATE,
                                  .spec = run_candidate_spec(run, row->canonical),
                                  .outcome = row->outcome,
                                  .cost = row->cost};
    training_line line = line_of_training(&trained, row->canonical);
    line.iteration = row->iteration;
    if (!run_trains(run)) {
        line.seed = line.epochs = line.images = line.image_size = NAN;
        line.parameters = row->parameters;
        line.flops = row->flops;
    }
    return line;
}

bool results_write_trainings(const run_results *results, const char *path) {
    const search_history *history = &results->history;
    training_line *lines =
        allocate((size_t)history->all.trainings + results->finalists.count + results->final.count,
                 sizeof *lines);
    int count = 0;
    for (int i = 0; i < history->all.trainings; i++)
        lines[count++] = line_of_candidate(results->run, history_network(history, i));
    const training_rows *const later[] = {&results->finalists, &results->final};
    for (int l = 0; l < COUNT_OF(later); l++)
        for (int i = 0; i < later[l]->count; i++) {
            const training_row *row = &later[l]->rows[i];
            lines[count++] = line_of_training(row, row->spec.genome.text);
        }
    const bool written = trainings_csv_write(path, lines, count);
    free(lines);
    return written;
}

bool results_write_front(const run_results *results, const char *path) {
    const search_history *history = &results->history;
    pareto_point *points = allocate(history->all.trainings, sizeof *points);
    for (int i = 0; i < history->all.trainings; i++) {
        const history_row *row = history_network(history, i);
        points[i] = (pareto_point){row_fitness(row), row->parameters, i};
    }
    const int count = pareto_front(points, history->all.trainings);
    front_line *lines = allocate(count, sizeof *lines);
    for (int i = 0; i < count; i++) {
        const history_row *row = history_network(history, points[i].index);
        lines[i] = (front_line){row->canonical, row->parameters, row->flops, row->fitness,
                                round((1 - row->fitness) * 1e12) / 1e12};
    }
    const bool written = front_csv_write(path, lines, count);
    free(lines);
    free(points);
    return written;
}

static bool write_predictions(const run_results *results, const dataset *data, const char *path) {
    const job_result *result = &results->final_result;
    char *const *names = data->class_names;
    source_notes notes = {};
    bool written = dataset_read_notes(data, &notes);
    prediction_line *lines = allocate(result->prediction_count, sizeof *lines);
    for (int i = 0; i < result->prediction_count; i++) {
        const test_answer *answer = &result->predictions[i];
        const int image = result->first_image + i;
        lines[i] =
            (prediction_line){.image = image,
                              .label = answer->label,
                              .predicted = answer->predicted,
                              .probability = answer->probability,
                              .file = image < notes.source_count ? notes.sources[image] : nullptr,
                              .label_name = names[answer->label],
                              .predicted_name = names[answer->predicted]};
    }
    written = written && predictions_csv_write(path, lines, result->prediction_count);
    free(lines);
    notes_free(&notes);
    return written;
}

bool results_write_predictions(const run_results *results, const char *path) {
    dataset data = {};
    const bool written = (results->final.count || fail("this run makes no model")) &&
                         results_open_data(results, &data) &&
                         write_predictions(results, &data, path);
    dataset_close(&data);
    return written;
}
