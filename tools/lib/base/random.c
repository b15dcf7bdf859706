#include "base/random.h"

#include <string.h>
#include <xxhash.h>

gsl_rng *random_stream(uint64_t seed, const char *purpose, uint64_t major, uint64_t minor) {
    const uint64_t name[] = {seed, XXH3_64bits(purpose, strlen(purpose)), major, minor};
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(rng, (uint32_t)XXH3_64bits(name, sizeof name));
    return rng;
}

int random_below(gsl_rng *rng, int bound) {
    return (int)gsl_rng_uniform_int(rng, (unsigned long)bound);
}
