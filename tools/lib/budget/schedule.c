#include "budget/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int by_start(const void *first, const void *second) {
    const timed_job *a = first, *b = second;
    if (a->round != b->round)
        return a->round < b->round ? -1 : 1;
    return (a->estimate < b->estimate) - (a->estimate > b->estimate);
}

void schedule_sort(schedule *jobs) {
    qsort(jobs->jobs, jobs->count, sizeof *jobs->jobs, by_start);
}

bool schedule_from_trainings(csv_table *trainings, schedule *result) {
    enum { ROLE, ITERATION, FLOPS, SECONDS, COLUMNS };
    static const char *const NAMES[COLUMNS] = {"role", "iteration", "flops", "seconds"};
    int columns[COLUMNS];
    *result = (schedule){0};
    if (!csv_find_header(trainings, NAMES, COLUMNS, columns))
        return false;
    result->jobs = allocate(trainings->row_count, sizeof *result->jobs);
    for (int row = 0; row < trainings->row_count; row++) {
        if (strcasecmp(csv_text(trainings, row, columns[ROLE]), "candidate") != 0)
            continue;
        timed_job *job = &result->jobs[result->count++];
        double iteration;
        const bool has_size = *csv_text(trainings, row, columns[FLOPS]);
        if (!csv_number(trainings, row, columns[ITERATION], &iteration) ||
            !csv_number(trainings, row, columns[SECONDS], &job->seconds) ||
            (has_size && !csv_number(trainings, row, columns[FLOPS], &job->estimate)))
            return false;
        job->round = (int)fmax(0, fmin(iteration, 1e9));
    }
    schedule_sort(result);
    return schedule_seconds(result, 1) > 0 || fail("%s has no timed candidate", trainings->name);
}

double schedule_seconds(const schedule *of, int workers) {
    double *free_at = allocate(workers, sizeof *free_at), end = 0;
    for (const timed_job *job = of->jobs; job < of->jobs + of->count; job++) {
        const bool starts_round = job > of->jobs && job->round != job[-1].round;
        int first = 0;
        for (int worker = 0; worker < workers; worker++) {
            free_at[worker] = starts_round ? end : free_at[worker];
            first = free_at[worker] < free_at[first] ? worker : first;
        }
        free_at[first] += job->seconds;
        end = fmax(end, free_at[first]);
    }
    free(free_at);
    return end;
}
