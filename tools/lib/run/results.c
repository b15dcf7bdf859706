#include "run/results.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "job/round.h"
#include "run/ending.h"
#include "search/pareto.h"

static digest final_key(const run_results *results) {
    return key_from_text(field_text(results->final->child, "job"));
}

bool results_read(run_results *results, const run_context *run) {
    *results = (run_results){run, history_read(run), nullptr, nullptr};
    results->contest = ending_contest(run, &results->history);
    if (!round_collect_rows(run, results->contest))
        return false;
    results->final = ending_final(run, &results->history, results->contest);
    if (!round_collect_rows(run, results->final))
        return false;
    const cJSON *final = results->final->child;
    if (!field_is_set(final, "failure"))
        return true;
    /* So that a machine with more memory tries again. */
    path_remove(path_of("%s.result", job_stem(final_key(results)).text).text);
    return fail("the final training of %s failed: %s", field_text(final, "genome"),
                field_text(final, "failure"));
}

void results_free(run_results *results) {
    history_free(&results->history);
    cJSON_Delete(results->contest);
    cJSON_Delete(results->final);
}

static void add_training(cJSON *rows, cJSON *row, const cJSON *source) {
    put_fields(row, source,
               NAMES("iteration", "parameters", "flops", "accuracy", "balanced_accuracy",
                     "per_output", "loss", "seconds", "threads", "failure"));
    if (field(source, "trained_parameters")) {
        put_number(row, "parameters", field_number(source, "trained_parameters"));
        put_number(row, "flops", field_number(source, "trained_flops"));
    }
    cJSON_AddItemToArray(rows, row);
}

bool results_write_trainings(const run_results *results, const char *path) {
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; i < results->history.all.trainings; i++) {
        const cJSON *network = results->history.networks[i];
        cJSON *row = row_for(results->run, "candidate", field_text(network, "canonical"));
        if (!run_trains(results->run))
            put_fields(row, nullptr, NAMES("seed", "epochs", "images", "image_size"));
        add_training(rows, row, network);
    }
    for (const cJSON *row = results->contest->child; row; row = row->next)
        add_training(rows, cJSON_Duplicate(row, true), row);
    for (const cJSON *row = results->final->child; row; row = row->next)
        add_training(rows, cJSON_Duplicate(row, true), row);
    const bool written =
        rows_write(path, rows,
                   NAMES("role", "iteration", "genome", "seed", "epochs", "images", "image_size",
                         "parameters", "flops", "accuracy", "balanced_accuracy", "per_output",
                         "loss", "seconds", "threads", "failure"));
    cJSON_Delete(rows);
    return written;
}

bool results_write_front(const run_results *results, const char *path) {
    const search_history *history = &results->history;
    pareto_point *points = allocate(history->all.trainings, sizeof *points);
    for (int i = 0; i < history->all.trainings; i++)
        points[i] = (pareto_point){row_fitness(history->networks[i]),
                                   field_number(history->networks[i], "parameters"), i};
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0, count = pareto_front(points, history->all.trainings); i < count; i++) {
        const cJSON *network = history->networks[points[i].index];
        cJSON *row = append_object(rows);
        put_text(row, "genome", field_text(network, "canonical"));
        put_fields(row, network, NAMES("parameters", "flops", "fitness"));
        put_number(row, "error", round((1 - points[i].fitness) * 1e12) / 1e12);
    }
    const bool written =
        rows_write(path, rows, NAMES("genome", "parameters", "flops", "fitness", "error"));
    cJSON_Delete(rows);
    free(points);
    return written;
}

static bool has_model(const run_results *results) {
    return results->final->child || fail("this run makes no model");
}

bool results_write_predictions(const run_results *results, const char *path) {
    cJSON *result = has_model(results)
                        ? result_read(job_stem(final_key(results)).text, final_key(results))
                        : nullptr;
    if (!result)
        return false;
    const cJSON *predictions = field(result, "predictions");
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; i < field_integer(results->run->data, "test"); i++)
        put_number(append_object(rows), "image", field_number(predictions, "first") + i);
    for (const char *const *name = NAMES("label", "predicted", "probability"); *name; name++) {
        const cJSON *value = field(predictions, *name)->child;
        for (cJSON *row = rows->child; row && value; row = row->next, value = value->next)
            put_copy(row, *name, value);
    }
    const bool written =
        rows_write(path, rows, NAMES("image", "label", "predicted", "probability"));
    cJSON_Delete(rows);
    cJSON_Delete(result);
    return written;
}

bool results_write_model(const run_results *results, const char *path) {
    return has_model(results) &&
           file_copy(path_of("%s.safetensors", job_stem(final_key(results)).text).text, path);
}
