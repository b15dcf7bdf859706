/* summary.json. docs/formats.md lists its fields. */
#include <stdlib.h>

#include "base/cores.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "job/job.h"
#include "network/plan_json.h"
#include "run/ending.h"
#include "run/folder.h"
#include "run/results.h"
#include "run/stopping.h"

static void put_size(cJSON *summary, const run_context *run, const char *winner) {
    const network_size size = winner ? run_network_size(run, winner) : (network_size){0};
    put_number(summary, "parameters", size.parameters ? (double)size.parameters : NAN);
    put_number(summary, "flops", size.flops ? (double)size.flops : NAN);
}

static void put_share(cJSON *summary, const char *split, double accuracy, int images) {
    put_number(summary, path_of("%s_accuracy", split).text, accuracy);
    const bool known = images && isfinite(accuracy);
    put_interval(summary, path_of("%s_interval", split).text,
                 known ? stats_binomial_interval(accuracy, images) : (interval){NAN, NAN});
}

static void put_winner(cJSON *summary, const run_results *results, const cJSON *finalists) {
    const run_context *run = results->run;
    const char *winner = ending_winner(run, &results->history, finalists);
    const cJSON *candidate = winner ? history_find(&results->history, winner) : nullptr;
    const cJSON *finalist = ending_best_finalist(finalists), *final = results->final->child;
    put_text(summary, "genome", winner);
    put_size(summary, run, winner);
    put_number(summary, "fitness", field_number(candidate, "fitness"));
    put_number(summary, "fitness_per_output", field_number(candidate, "per_output"));
    put_share(summary, "validation",
              candidate ? row_fitness(candidate) : field_number(final, "validation_accuracy"),
              run_trains(run) ? field_integer(run->data, "validation") : 0);
    if (finalist) {
        put_copy(summary, "validation_accuracy", field(finalist, "accuracy"));
        put_copy(summary, "validation_interval", field(finalist, "interval"));
    }
    put_share(summary, "test", field_number(final, "accuracy"), field_integer(run->data, "test"));
    put_copy(summary, "test_balanced_accuracy", field(final, "balanced_accuracy"));
    put_copy(summary, "test_per_output", field(final, "per_output"));
    put_copy(summary, "test_images", final ? field(run->data, "test") : nullptr);
    put_copy(summary, "final_epochs", field(final, "epochs"));
}

/* Their mean is as uncertain as the networks differ, and at least as the validation split is small.
 */
static void put_random_networks(cJSON *summary, const run_context *run, cJSON *standings) {
    double *accuracies = allocate(cJSON_GetArraySize(standings), sizeof *accuracies);
    int count = 0;
    for (const cJSON *entry = standings->child; entry; entry = entry->next)
        if (field_is_set(entry, "accuracy"))
            accuracies[count++] = field_number(entry, "accuracy");
    const description spread = stats_describe(accuracies, count);
    interval range = spread.mean_interval;
    if (count) {
        const interval split =
            stats_binomial_interval(spread.mean, field_integer(run->data, "validation"));
        range =
            (interval){fmax(0, fmin(range.low, split.low)), fmin(1, fmax(range.high, split.high))};
    }
    put_number(summary, "random_accuracy", spread.mean);
    put_interval(summary, "random_interval", range);
    put(summary, "random_networks", standings);
    free(accuracies);
}

static void put_totals(cJSON *object, const search_totals *totals) {
    put_number(object, "evaluations", totals->evaluations);
    put_number(object, "trainings", totals->trainings);
}

static double rounded(double seconds) {
    return round(seconds * 1e3) / 1e3;
}

static void put_search(cJSON *summary, const run_context *run, const search_history *history) {
    cJSON *methods = cJSON_AddArrayToObject(summary, "methods");
    for (int m = 0; m < run->method_count; m++) {
        const search_totals *totals = &history->of_method[m];
        cJSON *entry = append_object(methods);
        put_text(entry, "method", method_name(run->searches[m].method));
        put_text(entry, "genome", field_text(totals->best, "canonical"));
        put_fields(entry, totals->best, NAMES("fitness", "per_output", "parameters"));
        put_totals(entry, totals);
        put_number(entry, "seconds", rounded(totals->seconds));
    }
    put_number(summary, "iterations", history->iterations ? (double)history->iterations - 1 : NAN);
    put_totals(summary, &history->all);
    put_number(summary, "failures", history->failures);
    put_text(summary, "stopped", run_is_search(run) ? stop_reason(run, history) : nullptr);
}

/* Outside a search, each row is an evaluation. */
static void put_listed_counts(cJSON *summary, const cJSON *rows) {
    cJSON *jobs = cJSON_CreateObject();
    int failures = 0;
    for (const cJSON *row = rows->child; row; row = row->next) {
        failures += field_is_set(row, "failure");
        put(jobs, field_text(row, "job"), nullptr);
    }
    put_totals(summary, &(search_totals){.evaluations = cJSON_GetArraySize(rows),
                                         .trainings = cJSON_GetArraySize(jobs)});
    put_number(summary, "failures", failures);
    cJSON_Delete(jobs);
}

static double seconds_of(const cJSON *rows) {
    double seconds = 0;
    for (const cJSON *row = rows->child; row; row = row->next)
        seconds += field_number(row, "seconds");
    return seconds;
}

static void put_cost(cJSON *summary, const run_results *results) {
    const run_context *run = results->run;
    cJSON *cost = cJSON_AddObjectToObject(summary, "cost");
    put_number(cost, "search_seconds", rounded(results->history.all.seconds));
    put_number(cost, "finalist_seconds", rounded(seconds_of(results->contest)));
    put_number(cost, "final_seconds", rounded(seconds_of(results->final)));
    put_number(cost, "search_wall_seconds", rounded(results->history.wall_seconds));

    const cJSON *trained = results->final->child     ? results->final->child
                           : results->contest->child ? results->contest->child
                                                     : results->history.all.best;
    cJSON *hardware = cJSON_AddObjectToObject(summary, "hardware");
    char *cpu = machine_cpu();
    put_text(hardware, "cpu", cpu);
    free(cpu);
    put_number(hardware, "cores", usable_cores());
    put_number(hardware, "jobs", folder_workers());
    put_text(hardware, "backend", run_trains(run) ? run_text(run, "BACKEND") : nullptr);
    put_text(hardware, "kernels", field_text(trained, "kernels"));
    put_text(hardware, "precision", run_trains(run) ? run_text(run, "PRECISION") : nullptr);
}

static cJSON *plan_of(const run_context *run, const char *winner) {
    network_plan plan;
    const bool is_network = winner && !(run_is_search(run) && run->space.kind == SPACE_PLAIN) &&
                            plan_of_genome(winner, &run->frame, &plan);
    return is_network ? plan_to_json(&plan) : nullptr;
}

bool results_write_summary(const run_results *results, const char *path) {
    const run_context *run = results->run;
    cJSON *summary = cJSON_CreateObject();
    put_number(summary, "format", RUN_FORMAT);
    put_fields(summary, run->settings, NAMES("goal", "experiment"));
    put_text(summary, "budget", run_text(run, "BUDGET"));
    put_text(summary, "data", field_text(run->data, "name"));
    cJSON *finalists = ending_standings(run, &results->history, results->contest, "finalist");
    put_winner(summary, results, finalists);
    put(summary, "finalists", finalists);
    put_random_networks(summary, run,
                        ending_standings(run, &results->history, results->contest, "random"));
    put_search(summary, run, &results->history);
    if (!run_is_search(run))
        put_listed_counts(summary, results->final->child ? results->final : results->contest);
    put_cost(summary, results);
    put_number(summary, "skipped_pictures", field_integer(run->data, "skipped_pictures"));
    put_fields(summary, run->settings, NAMES("version", "commit"));
    put(summary, "plan", plan_of(run, field_text(summary, "genome")));
    const bool written = json_write(path, summary);
    cJSON_Delete(summary);
    return written;
}
