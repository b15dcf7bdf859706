/* How long recorded trainings would take on several workers. */
#pragma once

#include "base/csv.h"

typedef struct {
    int round;       /* starts when the one before has ended */
    double estimate; /* by which a round's jobs are started, the largest first */
    double seconds;
} timed_job;

typedef struct {
    timed_job *jobs; /* in the order in which they start */
    int count;
} schedule;

/* The candidates of a run's trainings.csv, with an iteration as a round. */
bool schedule_from_trainings(csv_table *trainings, schedule *result);

/* Each job goes to the worker that is free first. */
double schedule_seconds(const schedule *of, int workers);
