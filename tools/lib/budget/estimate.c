#include "budget/estimate.h"

#include <stdlib.h>

#include "base/memory.h"
#include "budget/schedule.h"
#include "budget/work.h"
#include "train/recipe.h"

constexpr double SCORING_SHARE = 0.3; /* of training on as many images */
constexpr double LEAST_EPOCHS = 0.001;

double budget_total_seconds(const run_context *run) {
    return run->setting.time - run->setting.time_budget.reserved_seconds;
}

double budget_search_seconds(const run_context *run) {
    return budget_total_seconds(run) * run->setting.time_budget.search_share;
}

static double training_seconds(const run_context *run, const training_spec *spec,
                               const machine_speed *speed, bool lone) {
    training wanted;
    if (!run_plan_training(run, spec, &wanted))
        return 0;
    const int batch_size = recipe_batch(&wanted);
    double work[WORK_KINDS], step = 0;
    work_of_step(&wanted, batch_size, work);
    for (int kind = 0; kind < WORK_KINDS; kind++)
        step += work[kind] * speed->factors[kind];
    const data_facts *data = &run->setting.data;
    const double scored = lone ? 2.0 * data->test /* and mirrored */ : data->validation;
    const double images = wanted.epochs * wanted.images.count + SCORING_SHARE * scored;
    return speed->start_seconds + step * (START_STEPS + images / batch_size);
}

double estimate_round_seconds(const run_context *run, const training_spec *specs, int count) {
    const time_budget *budget = &run->setting.time_budget;
    schedule round = {allocate(count, sizeof(timed_job)), count};
    for (int i = 0; i < count; i++)
        round.jobs[i].estimate = round.jobs[i].seconds =
            training_seconds(run, &specs[i], &budget->search, false);
    schedule_sort(&round);
    const double seconds = schedule_seconds(&round, budget->workers);
    free(round.jobs);
    return seconds;
}

double estimate_iteration_seconds(const run_context *run, const training_spec *specs, int count) {
    return LEAST_JOB_SECONDS + estimate_round_seconds(run, specs, count);
}

double estimate_epochs_within(const run_context *run, training_spec spec,
                              const machine_speed *speed, bool lone, double seconds) {
    double fits = LEAST_EPOCHS, too_many = MAX_EPOCHS;
    while (too_many > fits * 1.002) {
        spec.epochs = sqrt(fits * too_many);
        *(training_seconds(run, &spec, speed, lone) <= seconds ? &fits : &too_many) = spec.epochs;
    }
    return round(fits * 1000) / 1000;
}
