/* A round: jobs that may run side by side. Its list tells Make which results are still missing. */
#pragma once

#include "job/job.h"

/* Takes what the cache has, writes the files of the other `jobs`, and lists those, the longest
 * first, for the round in `folder`. A job may come more than once. */
[[nodiscard]] bool round_write(const run_context *run, const char *folder, const job_spec *jobs,
                               int count);

typedef struct {
    int jobs;       /* that had to run */
    double done;    /* of those, counting the share of a running one */
    double left;    /* the work that remains, in average jobs */
    double seconds; /* of an average job, at the running ones' pace; NaN where none has said */
} round_progress;

/* Fails where the round has no list yet. */
bool round_read_progress(const char *folder, round_progress *progress);

/* For a running job to say how far it is, and how long it takes in all. */
void round_report_progress(digest key, double share, double seconds);
void round_end_progress(digest key);
