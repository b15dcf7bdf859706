#include "run/results.h"

#include "base/sealed.h"
#include "run/finalists.h"
#include "run/winner.h"

static bool predictions_fit_the_data(const job_result *result, const dataset *data) {
    bool fit =
        result->first_image == data->test.first && result->prediction_count == data->test.count;
    for (int i = 0; fit && i < result->prediction_count; i++)
        fit = result->predictions[i].label == data->labels[data->test.first + i] &&
              result->predictions[i].predicted < data->classes;
    return fit || fail("the final training's predictions are not for the run's data");
}

bool results_open_data(const run_results *results, dataset *data) {
    const data_facts *facts = &results->run->setting.data;
    return dataset_open(data, facts->file) &&
           (digest_equal(data->fingerprint, facts->fingerprint) ||
            fail("%s is not the run's data", facts->file)) &&
           (!results->final.count || predictions_fit_the_data(&results->final_result, data));
}

static bool read_final(run_results *results) {
    const training_row *final = results->final.rows;
    const file_path stem = job_stem(final->job);
    if (!*final->outcome.failure)
        return result_read(stem.text, final->job, &results->final_result);
    /* So that a machine with more memory tries again. */
    return path_remove(path_of("%s.result", stem.text).text) &&
           fail("the final training of %s failed: %s", results->winner.text,
                final->outcome.failure);
}

bool results_read(run_results *results, const run_context *run) {
    *results = (run_results){.run = run, .history = history_read(run)};
    results->finalists = finalists_rows(run, &results->history);
    if (!training_rows_collect(run, &results->finalists) ||
        !winner_find(run, &results->history, &results->winner))
        return false;
    results->final = winner_final_rows(run, &results->history, &results->winner);
    return training_rows_collect(run, &results->final) &&
           (!results->final.count || read_final(results));
}

void results_free(run_results *results) {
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
