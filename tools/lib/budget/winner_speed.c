#include "budget/winner_speed.h"

#include <string.h>

#include "base/path.h"
#include "budget/estimate.h"
#include "budget/speed.h"

static file_path result_path(const char *genome_name) {
    return path_of("jobs/%s.speed", digest_of(genome_name, strlen(genome_name)).text);
}

static bool find_speed(const run_context *run, const char *genome_name, machine_speed *speed) {
    const time_budget *budget = &run->setting.time_budget;
    for (int i = 0; i < budget->winner_count; i++)
        if (strcmp(budget->winners[i].genome.text, genome_name) == 0) {
            *speed = budget->winners[i].speed;
            return true;
        }
    speed_result result;
    if (!speed_result_read_json(result_path(genome_name).text, &result))
        return false;
    *speed = result.speed;
    return true;
}

static bool time_decides_epochs(const run_context *run) {
    return run->setting.time_budget.workers && isnan(run->setting.final_epochs);
}

bool winner_speed_measure(const run_context *run, const char *genome_name) {
    machine_speed known;
    if (!time_decides_epochs(run) || find_speed(run, genome_name, &known))
        return true;
    const speed_job job = {true, speed_seconds_for(run, WINNER_MEASURING_SHARE), &genome_name, 1};
    const file_path path = result_path(genome_name);
    /* A launcher takes any file at this path for the result, even a damaged one. */
    return path_remove(path.text) && speed_launch(run, &job, ".", path.text);
}

training_spec winner_training(const run_context *run, const char *genome_name, double seconds) {
    training_spec spec = run_final_spec(run, genome_name);
    if (!time_decides_epochs(run))
        return spec;
    machine_speed speed;
    if (!find_speed(run, genome_name, &speed))
        speed = run->setting.time_budget.lone;
    /* However little time is left, the model never learns from less than a finalist would. */
    const training_spec candidate = run_candidate_spec(run, genome_name);
    const double least = LEAST_FINALIST_FACTOR * candidate.epochs * candidate.images / spec.images;
    spec.epochs =
        fmax(ceil(100 * least) / 100, estimate_epochs_within(run, spec, &speed, true, seconds));
    return spec;
}
