#include "job/training_row.h"

#include <stdlib.h>

#include "base/memory.h"
#include "job/result.h"
#include "job/round.h"

const char *const TRAINING_ROLE_NAMES[] = {[AS_CANDIDATE] = "candidate",
                                           [AS_FINALIST] = "finalist",
                                           [AS_RANDOM] = "random",
                                           [AS_FINAL] = "final",
                                           [AS_LISTED] = "listed"};

void training_rows_add(training_rows *list, training_role role, training_spec spec) {
    list->rows = with_room_for_one_more(list->rows, list->count, sizeof *list->rows);
    list->rows[list->count++] = (training_row){.role = role, .spec = spec, .outcome = NO_OUTCOME};
}

void training_rows_free(training_rows *list) {
    free(list->rows);
    *list = (training_rows){};
}

static bool job_for_row(const run_context *run, const training_row *row, job_spec *job) {
    return job_for_training(run, &row->spec, row->role == AS_FINAL, job);
}

bool training_rows_write_round(const run_context *run, const training_rows *list,
                               const char *folder) {
    job_spec *jobs = allocate(list->count, sizeof *jobs);
    bool valid = true;
    for (int i = 0; valid && i < list->count; i++)
        valid = job_for_row(run, &list->rows[i], &jobs[i]);
    valid = valid && round_write(run, folder, jobs, list->count);
    free(jobs);
    return valid;
}

bool training_rows_collect(const run_context *run, training_rows *list) {
    for (int i = 0; i < list->count; i++) {
        training_row *row = &list->rows[i];
        job_spec job;
        job_result result;
        if (!job_for_row(run, row, &job) || !result_read(job_stem(job.key).text, job.key, &result))
            return false;
        row->job = job.key;
        row->outcome = result.outcomes[0];
        row->cost = result.cost;
        result_free(&result);
    }
    return true;
}
