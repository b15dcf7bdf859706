#include "budget/work.h"

/* Rough seconds for each unit of work. They matter only as far as the measurements leave open. */
static const double USUAL_SECONDS[WORK_KINDS] = {[WORK_PRODUCTS] = 2.5e-12,
                                                 [WORK_MAPS] = 1e-9,
                                                 [WORK_WEIGHTS] = 2e-9,
                                                 [WORK_OPTIMISER] = 3.5e-11,
                                                 [WORK_STEP] = 2e-4};

void work_of_step(const training *job, int batch_size, double work[WORK_KINDS]) {
    const network_plan *plan = &job->plan;
    work[WORK_PRODUCTS] = (double)batch_size * (double)plan_flops(plan);
    work[WORK_MAPS] = work[WORK_OPTIMISER] = 0;
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++) {
        if (each->kind != LAYER_CONVOLUTION)
            continue;
        const double width = each->width;
        work[WORK_MAPS] += fmax(width, 16) * batch_size * each->output.height * each->output.width;
        work[WORK_OPTIMISER] += 9 * width * width * each->input.channels;
    }
    work[WORK_WEIGHTS] = (double)plan_parameters(plan);
    work[WORK_STEP] = 1;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        work[kind] *= USUAL_SECONDS[kind];
}
