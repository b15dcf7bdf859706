/* Threads and their scratch memory. Work is cut into parts that don't depend on the number of
 * threads, and parts are summed in order, so every count gives the same bits. */
#pragma once

#include <omp.h>
#include <stddef.h>

typedef struct {
    int threads;
    size_t scratch_floats; /* for each thread; the layers raise it as they open */
    float *scratch;
    size_t partial_floats; /* for the parts of a sum that the threads work out; raised likewise */
    float *partial_sums;
} workers;

static inline void workers_need(workers *team, size_t floats) {
    if (floats > team->scratch_floats)
        team->scratch_floats = (floats + 15) / 16 * 16;
}

static inline float *own_scratch(const workers *team) {
    return team->scratch + (size_t)omp_get_thread_num() * team->scratch_floats;
}
