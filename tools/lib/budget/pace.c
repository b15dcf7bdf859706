#include "budget/pace.h"

#include <stdlib.h>

#include "base/memory.h"
#include "job/job.h"
#include "train/recipe.h"

/* Rough seconds for each unit of work. They matter only as far as the measurements leave open. */
static const double USUAL_SECONDS[WORK_KINDS] = {[WORK_PRODUCTS] = 2.5e-12,
                                                 [WORK_MAPS] = 1e-9,
                                                 [WORK_WEIGHTS] = 2e-9,
                                                 [WORK_OPTIMISER] = 3.5e-11,
                                                 [WORK_STEP] = 2e-4};

static const double SCORING_SHARE = 0.3; /* of training on as many images */
static const double START_STEPS = 2, JOB_SECONDS = 0.03, LEAST_EPOCHS = 0.001;

void pace_work_of_step(const network_plan *plan, int batch_size, double work[WORK_KINDS]) {
    work[WORK_PRODUCTS] = (double)batch_size * (double)plan_flops(plan);
    work[WORK_MAPS] = work[WORK_OPTIMISER] = 0;
    for (int s = 0; s < plan->stage_count; s++) {
        const shape size = plan_stage_input(plan, s);
        const double units = plan->stages[s].unit_count, width = plan->stages[s].width;
        work[WORK_MAPS] += units * batch_size * size.height * size.width * fmax(width, 16);
        work[WORK_OPTIMISER] += 9 * ((units - 1) * width + size.channels) * width * width;
    }
    work[WORK_WEIGHTS] = (double)plan_parameters(plan);
    work[WORK_STEP] = 1;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        work[kind] *= USUAL_SECONDS[kind];
}

static double pace_number(const run_context *run, const char *name) {
    return field_number(field(run->settings, "pace"), name);
}

double pace_total_seconds(const run_context *run) {
    return run_number(run, "TIME") - pace_number(run, "reserved_seconds");
}

double pace_search_seconds(const run_context *run) {
    return pace_total_seconds(run) * pace_number(run, "search_share");
}

double pace_of_row(const run_context *run, const cJSON *row) {
    training wanted;
    if (!row_training(run, row, &wanted))
        return 0;
    const bool lone = field_is(row, "role", "final");
    const int batch_size = recipe_batch(&wanted);
    double work[WORK_KINDS], step = 0;
    pace_work_of_step(&wanted.plan, batch_size, work);
    const cJSON *pace = field(run->settings, "pace");
    const cJSON *own = lone ? field(field(pace, "winners"), field_text(row, "genome")) : nullptr;
    const cJSON *factors = own ? own : field(pace, lone ? "lone" : "search");
    for (int kind = 0; kind < WORK_KINDS; kind++)
        step += work[kind] * cJSON_GetNumberValue(cJSON_GetArrayItem(factors, kind));
    const double scored = lone ? 2 * field_number(run->data, "test") /* and mirrored */
                               : field_number(run->data, "validation");
    const double images = wanted.epochs * wanted.images.count + SCORING_SHARE * scored;
    return JOB_SECONDS + step * (START_STEPS + images / batch_size);
}

static int descending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* As Make runs them: the longest first, each on the worker that is free soonest. */
double pace_of_round(const run_context *run, const cJSON *rows) {
    const int workers = (int)pace_number(run, "workers");
    double *lengths = allocate(cJSON_GetArraySize(rows), sizeof *lengths);
    double *busy = allocate(workers, sizeof *busy), end = 0;
    size_t count = 0;
    for (const cJSON *row = rows->child; row; row = row->next)
        lengths[count++] = pace_of_row(run, row);
    qsort(lengths, count, sizeof *lengths, descending);
    for (size_t i = 0; i < count; i++) {
        int soonest = 0;
        for (int worker = 1; worker < workers; worker++)
            soonest = busy[worker] < busy[soonest] ? worker : soonest;
        end = fmax(end, busy[soonest] += lengths[i]);
    }
    free(lengths);
    free(busy);
    return end;
}

double pace_of_candidates(const run_context *run, const cJSON *const *networks, int count) {
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(rows, row_for(run, "candidate", field_text(networks[i], "canonical")));
    const double seconds = JOB_SECONDS + pace_of_round(run, rows);
    cJSON_Delete(rows);
    return seconds;
}

double pace_epochs_within(const run_context *run, const cJSON *row, double seconds) {
    cJSON *trial_row = cJSON_Duplicate(row, true);
    double fits = LEAST_EPOCHS, too_many = MAX_EPOCHS;
    while (too_many > fits * 1.002) {
        const double epochs = sqrt(fits * too_many);
        put_number(trial_row, "epochs", epochs);
        *(pace_of_row(run, trial_row) <= seconds ? &fits : &too_many) = epochs;
    }
    cJSON_Delete(trial_row);
    return round(fits * 1000) / 1000;
}
