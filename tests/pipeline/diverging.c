/* The cpu back end, except that its loss is not a number wherever the first stage has an even
 * number of units. The real recipe is too stable to diverge on demand. */
#include <math.h>

#include "train/loader.h"

backend crow_backend;

static const backend *real;
static bool doomed;

static engine *open_network(const network_plan *plan, const engine_options *options) {
    doomed = (plan_find(plan, LAYER_MAX_POOL) - plan->layers) % 2 == 1;
    return real->open(plan, options);
}

static bool take_loss(engine *self, double *sum) {
    const bool taken = real->take_loss(self, sum);
    *sum = doomed ? NAN : *sum;
    return taken;
}

__attribute__((constructor)) static void wrap(void) {
    real = backend_open_library("cpu-portable");
    crow_backend = *real;
    crow_backend.open = open_network;
    crow_backend.take_loss = take_loss;
}
