#include "budget/work.h"

#include "network/kinds.h"

/* Rough seconds for each unit of work. They matter only as far as the measurements leave open. */
static const double USUAL_SECONDS[WORK_KINDS] = {[WORK_PRODUCTS] = 2.5e-12,
                                                 [WORK_MAPS] = 1e-9,
                                                 [WORK_WEIGHTS] = 2e-9,
                                                 [WORK_OPTIMISER] = 3.5e-11,
                                                 [WORK_STEP] = 2e-4};

void work_of_step(const training *job, int batch_size, double work[WORK_KINDS]) {
    const network_plan *plan = &job->plan;
    work[WORK_PRODUCTS] = work[WORK_MAPS] = work[WORK_OPTIMISER] = 0;
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++) {
        /* Our kernels work out every pixel before a stride, and only a 3x3 convolution saves three
         * quarters of its products by Winograd's method. */
        const double pixels = (double)batch_size * each->input.height * each->input.width;
        const bool is_direct = each->kind == LAYER_POINTWISE || each->kind == LAYER_DEPTHWISE;
        const double width = each->output.channels;
        tensor parts[MAX_LAYER_TENSORS];
        if (layer_tensors(plan, each, parts)) {
            work[WORK_PRODUCTS] += (is_direct ? 8 : 2) * pixels * (double)tensor_size(parts);
            if (parts->update == UPDATE_MUON)
                work[WORK_OPTIMISER] += width * (double)tensor_size(parts);
        }
        if (layer_convolves(each) || each->kind == LAYER_ADD)
            work[WORK_MAPS] += fmax(width, 16) * pixels;
    }
    work[WORK_WEIGHTS] = (double)plan_parameters(plan);
    work[WORK_STEP] = 1;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        work[kind] *= USUAL_SECONDS[kind];
}
