#include "job/gpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/child.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/options.h"

/* The pauses between attempts double, and add up to about a quarter of an hour. */
constexpr int MOST_ATTEMPTS = 12;
constexpr int POLL_MICROSECONDS = 50000;

typedef struct {
    int gpu, count;
    int locks[MAX_GPU_SLOTS];
} claim;

char *gpus_visible(void) {
    const char *allowed = getenv("CUDA_VISIBLE_DEVICES");
    if (allowed)
        return text_format("%s", allowed);
    char *numbers = allocate(MAX_GPUS, sizeof "99,"), *end = numbers;
    char *list =
        child_output((const char *const[]){"nvidia-smi", "--list-gpus", nullptr}, "", nullptr);
    char *rest = list;
    for (int gpu = 0; rest && gpu < MAX_GPUS;)
        if (strncmp(strsep(&rest, "\n"), "GPU ", 4) == 0)
            end += sprintf(end, "%d,", gpu++);
    free(list);
    return numbers;
}

static int split(char *text, const char *items[MAX_GPUS]) {
    int count = 0;
    char *rest;
    for (char *item = strtok_r(text, ", ", &rest); item && count < MAX_GPUS;
         item = strtok_r(nullptr, ", ", &rest))
        items[count++] = item;
    return count;
}

bool gpu_pool_choose(gpu_pool *pool, const char *visible, const char *chosen) {
    const char *names[MAX_GPUS], *places[MAX_GPUS];
    pool->text = text_format("%s%c%s", visible, '\0', chosen);
    const int known = split(pool->text, names);
    const int wanted = split(pool->text + strlen(visible) + 1, places);
    /* CUDA_VISIBLE_DEVICES=-1 is the usual way to hide them all. */
    if (known == 0 || names[0][0] == '-')
        return fail("no GPU is visible here for BACKEND=cuda; BACKEND=cpu trains without one");
    pool->count = wanted ? wanted : known;
    for (int i = 0; i < pool->count; i++) {
        int place = i;
        if (wanted && !(parse_integer(places[i], &place) && place >= 0 && place < known))
            return fail("GPUS: '%s' is no GPU; those visible here are 0 to %d", places[i],
                        known - 1);
        pool->names[i] = names[place];
    }
    return true;
}

/* Where Slurm hides other jobs' devices, every job counts its own from 0. These are their numbers
 * on the whole machine, which tell two jobs' "GPU 0" apart. */
static const char *allotted_gpus(void) {
    const char *of_step = getenv("SLURM_STEP_GPUS"), *of_job = getenv("SLURM_JOB_GPUS");
    return of_step ? of_step : of_job ? of_job : "";
}

/* False where another job holds the slot for longer than `seconds`. */
static bool take_slot(const gpu_pool *pool, claim *held, int slot, double seconds) {
    char *path = text_format("%s/%s/%s.%d", pool->folder, allotted_gpus(),
                             basename(pool->names[held->gpu]), slot);
    const int lock = lock_take(path, seconds);
    must(lock >= 0 || failure_cause() == FAILURE_BUSY);
    free(path);
    if (lock >= 0)
        held->locks[held->count++] = lock;
    return lock >= 0;
}

static void claim_slot(const gpu_pool *pool, claim *held) {
    for (;; usleep(POLL_MICROSECONDS))
        for (int slot = 0; slot < pool->slots; slot++)
            for (held->gpu = 0; held->gpu < pool->count; held->gpu++)
                if (take_slot(pool, held, slot, 0))
                    return;
}

/* Every job takes them in the same order, so no two wait for each other. */
static void claim_whole_gpu(const gpu_pool *pool, claim *held) {
    for (int slot = 0; slot < pool->slots; slot++)
        take_slot(pool, held, slot, INFINITY);
}

/* Runs the command, releases the claim, and gives the status as from waitpid. */
static int run_on(const gpu_pool *pool, claim *held, const char *const *command) {
    setenv("CUDA_VISIBLE_DEVICES", pool->names[held->gpu], 1);
    int status = 1;
    waitpid(child_start(command, &(child_setup){0}), &status, 0);
    while (held->count)
        close(held->locks[--held->count]);
    return status;
}

static bool ran_out_of_memory(int status) {
    return WIFEXITED(status) && WEXITSTATUS(status) == EX_TEMPFAIL;
}

bool gpu_pool_run(const gpu_pool *pool, const char *const *command) {
    claim held = {0};
    claim_slot(pool, &held);
    int status = run_on(pool, &held, command);
    for (int attempt = 1; attempt < MOST_ATTEMPTS && ran_out_of_memory(status); attempt++) {
        notice("waiting for memory on GPU %s", pool->names[held.gpu]);
        sleep((1U << attempt) / 4);
        claim_whole_gpu(pool, &held);
        status = run_on(pool, &held, command);
    }
    if (ran_out_of_memory(status))
        return fail("GPU %s lacks the memory for even one training; free some and run again",
                    pool->names[held.gpu]);
    return status == 0 || fail("the job on GPU %s did not finish", pool->names[held.gpu]);
}
