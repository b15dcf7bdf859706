/* Seeded random streams. A stream follows from its name alone, never from the order of work. */
#pragma once

#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>
#include <stdint.h>

/* The stream for (seed, purpose, major, minor), such as (1, "flight", iteration, crow).
 * Release it with gsl_rng_free. */
gsl_rng *random_stream(uint64_t seed, const char *purpose, uint64_t major, uint64_t minor);

/* Uniform on 0 to bound - 1. */
int random_below(gsl_rng *rng, int bound);
