#include "run/results.h"

#include "base/sealed.h"
#include "run/finalists.h"
#include "run/winner.h"

static bool open_data(run_results *results) {
    const data_facts *facts = &results->run->setting.data;
    return !run_trains(results->run) ||
           (dataset_open(&results->data, facts->file) &&
            (digest_equal(results->data.fingerprint, facts->fingerprint) ||
             fail("%s is not the run's data", facts->file)));
}

static bool predictions_fit_the_data(const job_result *result, const dataset *data) {
    bool fit =
        result->first_image == data->test.first && result->prediction_count == data->test.count;
    for (int i = 0; fit && i < result->prediction_count; i++)
        fit = result->predictions[i].label == data->labels[data->test.first + i] &&
              result->predictions[i].predicted < data->classes;
    return fit || fail("the final training's predictions are not for the run's data");
}

static bool read_final(run_results *results) {
    const training_row *final = results->final.rows;
    const file_path stem = job_stem(final->job);
    if (!*final->outcome.failure)
        return result_read(stem.text, final->job, &results->final_result) &&
               predictions_fit_the_data(&results->final_result, &results->data);
    /* So that a machine with more memory tries again. */
    return path_remove(path_of("%s.result", stem.text).text) &&
           fail("the final training of %s failed: %s", results->winner.text,
                final->outcome.failure);
}

bool results_read(run_results *results, const run_context *run) {
    *results = (run_results){.run = run, .history = history_read(run)};
    results->finalists = finalists_rows(run, &results->history);
    if (!open_data(results) || !training_rows_collect(run, &results->finalists) ||
        !winner_find(run, &results->history, &results->winner))
        return false;
    results->final = winner_final_rows(run, &results->history, &results->winner);
    return training_rows_collect(run, &results->final) &&
           (!results->final.count || read_final(results));
}

void results_free(run_results *results) {
    dataset_close(&results->data);
    history_free(&results->history);
    training_rows_free(&results->finalists);
    training_rows_free(&results->final);
    result_free(&results->final_result);
}

file_path results_model_path(const run_results *results) {
    return path_of("%s.safetensors", job_stem(results->final_result.key).text);
}

bool results_write_model(const run_results *results, const char *path) {
    return (results->final.count || fail("this run makes no model")) &&
           file_copy(results_model_path(results).text, path);
}
