/* From a run's results to its summary. */
#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "base/machine.h"
#include "base/memory.h"
#include "job/held_out.h"
#include "model/model.h"
#include "run/finalists.h"
#include "run/folder.h"
#include "run/results.h"
#include "run/stopping.h"

/* What the validation split is worth by each metric; NaN in a run without one. */
typedef struct {
    double top1, balanced;
} validation_trials;

static measured_share share_seen_in(double share, double trials) {
    return (measured_share){share, isfinite(share + trials) ? stats_binomial_interval(share, trials)
                                                            : NOT_MEASURED.range};
}

/* Their mean is as uncertain as the networks differ, and at least as the validation split is small.
 */
static measured_share mean_of_random_networks(const standing_list *random, bool balanced,
                                              double trials) {
    double *means = allocate(random->count, sizeof *means);
    int count = 0;
    for (int i = 0; i < random->count; i++) {
        means[count] = by_metric(random->entries[i].mean, balanced).value;
        count += isfinite(means[count]) != 0;
    }
    const description spread = stats_describe(means, count);
    free(means);
    if (!count)
        return NOT_MEASURED;
    const interval split = stats_binomial_interval(spread.mean, trials);
    return (measured_share){spread.mean,
                            {fmax(0, fmin(spread.mean_interval.low, split.low)),
                             fmin(1, fmax(spread.mean_interval.high, split.high))}};
}

static void add_finalists(run_summary *summary, const run_results *results,
                          validation_trials trials) {
    const search_history *history = &results->history;
    standing_list *finalists = &summary->finalists, *random = &summary->random_networks;
    *finalists = finalists_standings(results->run, history, &results->finalists, AS_FINALIST);
    *random = finalists_standings(results->run, history, &results->finalists, AS_RANDOM);
    finalists_add_intervals(finalists, random, false, trials.top1);
    finalists_add_intervals(finalists, random, true, trials.balanced);
    summary->random = (accuracy_pair){mean_of_random_networks(random, false, trials.top1),
                                      mean_of_random_networks(random, true, trials.balanced)};
}

/* As a finalist, or else as a candidate, or else as the model of `make train`. */
static accuracy_pair validation_of_winner(const run_summary *summary, const run_results *results,
                                          validation_trials trials) {
    for (int i = 0; i < summary->finalists.count; i++) {
        const standing *entry = &summary->finalists.entries[i];
        if (strcmp(entry->genome, results->winner.text) == 0 && isfinite(entry->mean.top1.value))
            return entry->mean;
    }
    const history_row *candidate = history_find(&results->history, results->winner.text);
    const job_outcome *final = results->final.count ? &results->final.rows->outcome : &NO_OUTCOME;
    return (accuracy_pair){
        share_seen_in(candidate ? candidate->outcome.accuracy : final->validation_accuracy,
                      trials.top1),
        share_seen_in(candidate ? candidate->outcome.balanced_accuracy
                                : final->validation_balanced_accuracy,
                      trials.balanced)};
}

static void add_winner(run_summary *summary, const run_results *results) {
    const char *winner = *results->winner.text ? results->winner.text : nullptr;
    const network_size size = winner ? run_network_size(results->run, winner) : (network_size){};
    const history_row *candidate = history_find(&results->history, winner);
    summary->genome = text_copy(winner);
    summary->parameters = size.parameters ? (double)size.parameters : NAN;
    summary->flops = size.flops ? (double)size.flops : NAN;
    summary->fitness = candidate ? candidate->fitness : NAN;
    summary->fitness_per_output = candidate ? candidate->outcome.per_output : NAN;
    const run_context *run = results->run;
    const bool is_network = winner && !(run_is_search(run) && run->space.kind == SPACE_PLAIN);
    if (!is_network || !plan_of_genome(winner, &run->frame, &summary->plan))
        summary->plan = (network_plan){};
}

/* A result keeps only the probability of each answer. That gives all of a scorecard but the loss
 * and the paper's measure, which the outcome has for the whole split. */
static scorecard score_predictions(const job_result *result, const dataset *data,
                                   const bool *left_out) {
    float *probabilities = allocate((size_t)data->test.count * data->classes, sizeof(float));
    for (int i = 0; i < data->test.count; i++)
        probabilities[(ptrdiff_t)i * data->classes + result->predictions[i].predicted] =
            (float)result->predictions[i].probability;
    scorecard card =
        scorecard_of(&(answers){.count = data->test.count,
                                .classes = data->classes,
                                .probabilities = probabilities,
                                .labels = data->labels + data->test.first,
                                .groups = data->groups ? data->groups + data->test.first : nullptr,
                                .left_out = left_out},
                     data->class_names);
    free(probabilities);
    card.loss = card.left_out ? NAN : result->outcomes->loss;
    card.per_output = card.left_out ? NAN : result->outcomes->per_output;
    return card;
}

static accuracy_pair accuracies_of(const scorecard *card) {
    return (accuracy_pair){{card->accuracy, card->accuracy_interval},
                           {card->balanced_accuracy, card->balanced_accuracy_interval}};
}

static bool add_model(run_summary *summary, const run_results *results, const dataset *data) {
    model kept;
    if (!model_load(&kept, results_model_path(results).text))
        return false;
    summary->prediction_flops = summary->flops * (kept.mirrors ? 2 : 1);
    if (kept.calibration.temperature > 0)
        summary->temperature = round(kept.calibration.temperature * 1e4) / 1e4;
    model_free(&kept);
    summary->calibration_pictures = results->run->setting.data.held_out;
    summary->final_epochs = results->final.rows->spec.epochs;

    scorecard all = score_predictions(&results->final_result, data, nullptr);
    summary->test_with_copies = accuracies_of(&all);
    summary->test_per_output = all.per_output;
    summary->test_images = all.pictures;
    scorecard_free(&all);
    bool *copies = earlier_copies_in(data, data->test);
    summary->test_score = score_predictions(&results->final_result, data, copies);
    summary->test = accuracies_of(&summary->test_score);
    free(copies);
    return true;
}

static double rounded(double seconds) {
    return round(seconds * 1e3) / 1e3;
}

static void add_search(run_summary *summary, const run_context *run,
                       const search_history *history) {
    summary->methods = allocate(run->method_count, sizeof *summary->methods);
    summary->method_count = run->method_count;
    for (int m = 0; m < run->method_count; m++) {
        const search_totals *totals = &history->of_method[m];
        const history_row *best = history_best(history, totals);
        summary->methods[m] =
            (method_summary){.method = text_copy(method_name(run->searches[m].method)),
                             .genome = text_copy(best ? best->canonical : nullptr),
                             .fitness = best ? best->fitness : NAN,
                             .per_output = best ? best->outcome.per_output : NAN,
                             .parameters = best ? best->parameters : NAN,
                             .evaluations = totals->evaluations,
                             .trainings = totals->trainings,
                             .seconds = rounded(totals->seconds)};
    }
    summary->iterations = history->iterations - 1;
    summary->evaluations = history->all.evaluations;
    summary->trainings = history->all.trainings;
    summary->failures = history->failures;
    summary->stopped = text_copy(STOP_NAMES[stop_reason(run, history)]);
}

static int by_key(const void *left, const void *right) {
    return strcmp(((const digest *)left)->text, ((const digest *)right)->text);
}

/* Outside a search, each row is an evaluation. */
static void add_counts_of_rows(run_summary *summary, const training_rows *list) {
    digest *keys = allocate(list->count, sizeof *keys);
    for (int i = 0; i < list->count; i++) {
        keys[i] = list->rows[i].job;
        summary->failures += *list->rows[i].outcome.failure != '\0';
    }
    qsort(keys, list->count, sizeof *keys, by_key);
    for (int i = 0; i < list->count; i++)
        summary->trainings += i == 0 || !digest_equal(keys[i - 1], keys[i]);
    summary->evaluations = list->count;
    free(keys);
}

static double seconds_of(const training_rows *list) {
    double seconds = 0;
    for (int i = 0; i < list->count; i++)
        seconds += list->rows[i].cost.seconds;
    return seconds;
}

static const char *latest_kernels(const run_results *results) {
    const training_rows *list = results->final.count ? &results->final : &results->finalists;
    const history_row *best = history_best(&results->history, &results->history.all);
    return list->count ? list->rows->cost.kernels : best ? best->cost.kernels : nullptr;
}

static void add_cost(run_summary *summary, const run_results *results) {
    const run_settings *settings = &results->run->setting;
    summary->cost.search_seconds = rounded(results->history.all.seconds);
    summary->cost.finalist_seconds = rounded(seconds_of(&results->finalists));
    summary->cost.final_seconds = rounded(seconds_of(&results->final));
    summary->cost.search_wall_seconds = rounded(results->history.wall_seconds);
    summary->hardware.cpu = machine_cpu();
    summary->hardware.cores = usable_cores();
    summary->hardware.jobs = folder_workers();
    if (run_trains(results->run)) {
        summary->hardware.backend = text_copy(BACKEND_NAMES[settings->backend]);
        summary->hardware.kernels = text_copy(latest_kernels(results));
        summary->hardware.precision = text_copy(PRECISION_NAMES[settings->precision]);
    }
}

static run_summary summary_of_settings(const run_settings *settings) {
    return (run_summary){.goal = text_copy(GOAL_NAMES[settings->goal]),
                         .experiment = text_copy(settings->experiment),
                         .budget = text_copy(BUDGET_NAMES[settings->budget]),
                         .data = text_copy(settings->data.name),
                         .balanced = settings->metric == METRIC_BALANCED,
                         .skipped_pictures = settings->data.skipped_pictures,
                         .version = text_copy(settings->version),
                         .commit = text_copy(settings->commit),
                         /* What only a model or a search has. */
                         .test = {NOT_MEASURED, NOT_MEASURED},
                         .test_with_copies = {NOT_MEASURED, NOT_MEASURED},
                         .test_per_output = NAN,
                         .test_images = NAN,
                         .final_epochs = NAN,
                         .prediction_flops = NAN,
                         .temperature = NAN,
                         .calibration_pictures = NAN,
                         .iterations = NAN};
}

static bool write_summary(const run_results *results, const dataset *data, const char *path) {
    const run_context *run = results->run;
    validation_trials trials = {NAN, NAN};
    if (run_trains(run))
        trials = (validation_trials){validation_facts_of(data, false).trials,
                                     validation_facts_of(data, true).trials};
    run_summary summary = summary_of_settings(&run->setting);
    add_winner(&summary, results);
    add_finalists(&summary, results, trials);
    summary.validation = validation_of_winner(&summary, results, trials);
    if (run_is_search(run))
        add_search(&summary, run, &results->history);
    else
        add_counts_of_rows(&summary, results->final.count ? &results->final : &results->finalists);
    add_cost(&summary, results);
    const bool written = (!results->final.count || add_model(&summary, results, data)) &&
                         summary_write(path, &summary);
    summary_free(&summary);
    return written;
}

bool results_write_summary(const run_results *results, const char *path) {
    dataset data = {};
    const bool written = (!run_trains(results->run) || results_open_data(results, &data)) &&
                         write_summary(results, &data, path);
    dataset_close(&data);
    return written;
}
