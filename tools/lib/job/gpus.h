/* Shares a machine's GPUs among trainings. A slot is a lock on a file, so it dies with its holder.
 */
#pragma once

#include "base/bounds.h"

typedef struct {
    const char *names[MAX_GPUS]; /* as CUDA_VISIBLE_DEVICES takes them */
    int count;
    int slots;          /* on each GPU */
    const char *folder; /* of the lock files */
    char *text;         /* holds the names */
} gpu_pool;

/* Sets the names. `visible` lists the GPUs that may be used. `chosen` lists places in that list,
 * as CUDA counts them; if it is empty, all are taken. */
[[nodiscard]] bool gpu_pool_choose(gpu_pool *pool, const char *visible, const char *chosen);

/* CUDA_VISIBLE_DEVICES where it is set, else the numbers of the machine's GPUs. */
char *gpus_visible(void);

/* Runs `command` on the least crowded GPU, once a slot is free. If it exits with EX_TEMPFAIL, which
 * says that the GPU's memory ran out, it runs again with a GPU to itself. */
[[nodiscard]] bool gpu_pool_run(const gpu_pool *pool, const char *const *command);
