/* Measuring the speed of trainings. That is a job, which `measure-speed` does where the run's
 * trainings will be: on this machine, on one of its GPUs, or through Slurm. */
#pragma once

#include "settings/context.h"

typedef struct {
    bool lone;      /* trained as the model is, and not as candidates are */
    double seconds; /* to spend, but two networks get a few steps however long those take */
    const char *const *genomes;
    int count;
} speed_job;

typedef struct {
    machine_speed speed;
    double seconds; /* that the job took, without its wait in a queue */
} speed_result;

/* TIME allows no larger network than can train for so many epochs. */
constexpr double LEAST_FINAL_EPOCHS = 10;

/* Of TIME, but no more than half a minute. */
double speed_seconds_for(const run_context *run, double share);

/* The training that stands for `genome` while its epochs may still be open. */
training_spec speed_trial_spec(const run_context *run, const char *genome_name, bool lone);

/* Does the job in this process, which began at `started` on the clock. */
[[nodiscard]] bool speed_measure(const run_context *run, const speed_job *job, double started,
                                 speed_result *result);

/* Has the job done in its place, and waits until its result lies at `path`. `folder` holds the
 * run's settings.json, and `path` starts from it. */
[[nodiscard]] bool speed_launch(const run_context *run, const speed_job *job, const char *folder,
                                const char *path);

/* Likewise for a run that has no folder yet, through a temporary one in CACHE. */
[[nodiscard]] bool speed_launch_before_run(const run_context *run, const speed_job *job,
                                           speed_result *result);

[[nodiscard]] bool speed_result_write_json(const char *path, const speed_result *result);
[[nodiscard]] bool speed_result_read_json(const char *path, speed_result *result);
