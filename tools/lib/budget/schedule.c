#include "budget/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "job/trainings_csv.h"

static int by_start(const void *first, const void *second) {
    const timed_job *a = first, *b = second;
    if (a->round != b->round)
        return a->round < b->round ? -1 : 1;
    return (a->estimate < b->estimate) - (a->estimate > b->estimate);
}

void schedule_sort(schedule *jobs) {
    qsort(jobs->jobs, jobs->count, sizeof *jobs->jobs, by_start);
}

bool schedule_from_trainings(const char *path, schedule *result) {
    int count;
    training_line *lines =
        trainings_csv_read(path, NAMES("role", "iteration", "flops", "seconds"), &count);
    *result = (schedule){.jobs = allocate(count, sizeof *result->jobs)};
    bool valid = lines;
    for (int i = 0; valid && i < count; i++) {
        const training_line *line = &lines[i];
        if (!line->role || strcasecmp(line->role, "candidate") != 0)
            continue;
        valid = isfinite(line->iteration + line->cost.seconds) ||
                fail("%s has a candidate without its iteration or its seconds", path);
        result->jobs[result->count++] =
            (timed_job){.round = (int)fmax(0, fmin(line->iteration, 1e9)),
                        .estimate = fmax(0, line->flops),
                        .seconds = line->cost.seconds};
    }
    training_lines_free(lines, count);
    schedule_sort(result);
    return valid && (schedule_seconds(result, 1) > 0 || fail("%s has no timed candidate", path));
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
