#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/options.h"
#include "job/gpus.h"
#include "job/slurm.h"

static const char USAGE[] =
    "-- COMMAND...\n"
    "Runs one job on a free slot of a GPU, or through Slurm. A search sets the defaults, through\n"
    "the variables in brackets.";

static const char *from_run(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

static int count_from_run(const char *variable, const char *otherwise) {
    int count;
    if (!parse_integer(from_run(variable, otherwise), &count))
        die_usage("%s: %s", strrchr(variable, '_') + 1, failure());
    return count;
}

int main(int argc, char **argv) {
    const char *launcher = from_run("CROW_LAUNCHER", "local"), *gpus = from_run("CROW_GPUS", "");
    char *locks = text_format("/tmp/crow-nas-gpus-%u", getuid());
    gpu_pool pool = {.slots = count_from_run("CROW_GPU_SLOTS", "4"), .folder = locks};
    slurm_job job = {.result = from_run("CROW_RESULT", nullptr),
                     .flags = from_run("CROW_SLURM_FLAGS", ""),
                     .threads = count_from_run("CROW_THREADS", "1"),
                     .attempts = 5,
                     .late_seconds = 120};
    const option options[] = {
        {"launcher", "NAME", "local, for a GPU here, or slurm [CROW_LAUNCHER]", .text = &launcher},
        {"gpus", "LIST", "such as 0,1; else all that are visible [CROW_GPUS]", .text = &gpus},
        {"slots", "N", "jobs that share a GPU (4) [CROW_GPU_SLOTS]", .integer = &pool.slots},
        {"locks", "DIR", "where the slots' files lie (under /tmp)", .text = &pool.folder},
        {"result", "FILE", "what a Slurm job writes [CROW_RESULT]", .text = &job.result},
        {"flags", "TEXT", "for sbatch or srun [CROW_SLURM_FLAGS]", .text = &job.flags},
        {"threads", "N", "CPUs to ask Slurm for (1) [CROW_THREADS]", .integer = &job.threads},
        {"attempts", "N", "of a Slurm job (5)", .integer = &job.attempts},
        {"late", "SECONDS", "that a result may take to show (120)", .number = &job.late_seconds},
        {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    job.command = (const char *const *)arguments.values;
    if (arguments.count == 0)
        die_usage("give a command; see --help");

    if (strcmp(launcher, "slurm") == 0) {
        if (!job.result)
            die_usage("a Slurm job needs --result");
        must(slurm_run(&job));
    } else if (strcmp(launcher, "local") == 0) {
        if (pool.slots < 1 || pool.slots > MAX_GPU_SLOTS)
            die_usage("GPU_SLOTS must be from 1 to %d", MAX_GPU_SLOTS);
        char *visible = gpus_visible();
        must(gpu_pool_choose(&pool, visible, gpus) && gpu_pool_run(&pool, job.command));
        free(visible);
        free(pool.text);
    } else {
        die_usage("unknown launcher '%s'; choose local or slurm", launcher);
    }
    free(locks);
    return 0;
}
