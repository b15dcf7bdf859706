/* How long trainings, recorded or foreseen, take on several workers. */
#pragma once

typedef struct {
    int round;       /* starts when the one before has ended */
    double estimate; /* by which a round's jobs are started, the largest first */
    double seconds;
} timed_job;

typedef struct {
    timed_job *jobs; /* in the order in which they start */
    int count;
} schedule;

/* Puts the jobs in the order in which Make starts them: by round, and the largest first. */
void schedule_sort(schedule *jobs);

/* The candidates of a run's trainings.csv, with an iteration as a round. */
[[nodiscard]] bool schedule_from_trainings(const char *path, schedule *result);

/* Each job goes to the worker that is free first. */
double schedule_seconds(const schedule *of, int workers);
