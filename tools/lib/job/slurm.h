/* Runs a job through Slurm: as a batch job from a login node, as a step inside an allocation. */
#pragma once

typedef struct {
    const char *const *command; /* ends with nullptr */
    const char *result;         /* the file that it writes, on the shared file system */
    const char *flags;          /* for sbatch or srun, as a shell would split them */
    int threads;                /* 0 leaves the number of CPUs to Slurm and the flags */
    int attempts;
    double late_seconds; /* how long a finished job's result may take to show */
} slurm_job;

/* True once the result is there. SIGINT cancels the job. After any other signal a batch job goes
 * on, and the next call for the same result waits for it. */
[[nodiscard]] bool slurm_run(const slurm_job *job);
