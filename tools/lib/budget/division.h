/* Divides TIME, by measuring the speed of trainings on networks of the run's space. */
#pragma once

#include "settings/context.h"

/* Sets the time budget, and what is left open of the candidates' training, the finalists and
 * MAX_FLOPS. `workers` trainings run at once. `started` is when the run began, on the clock. */
[[nodiscard]] bool budget_divide_time(run_context *run, int workers, double started);
