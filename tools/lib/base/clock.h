#pragma once

#include <time.h>

/* Seconds from an arbitrary start, for measuring. No result may depend on it. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
