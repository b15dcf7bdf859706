#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "model/model.h"
#include "network/tensors.h"
#include "space/space.h"

static const char USAGE[] = "DATA_SET_FILE MODEL_FILE\n"
                            "Writes a small random network with random weights as a model.";

/* Sized so that the probabilities neither saturate nor stay even. */
static float random_weight(const tensor *of, gsl_rng *rng) {
    if (of->role == ROLE_SCALE && gsl_rng_uniform(rng) < 0.2)
        return -1;
    if (of->role == ROLE_SCALE || of->role == ROLE_VARIANCE)
        return (float)gsl_ran_flat(rng, 0.5, 1.5);
    int inputs = of->blocks * of->rows;
    return (float)gsl_ran_gaussian(rng, inputs == 1 ? 0.2 : 1 / sqrt(inputs));
}

int main(int argc, char **argv) {
    bool wide = false;
    const char *given = nullptr;
    int seed = 1, side = 0;
    double temperature = 0;
    const option options[] = {
        {"wide", nullptr, "draw from the wide space, not the paper's", .flag = &wide},
        {"genome", "TEXT", "the network, in place of a drawn one", .text = &given},
        {"seed", "N", "of the network and its weights (1)", .integer = &seed},
        {"size", "N", "the network's input, if smaller than the images", .integer = &side},
        {"temperature", "T", "of its calibration (none)", .number = &temperature},
        {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 2)
        die_usage("give a data set file and a model file");
    dataset data;
    must(dataset_open(&data, arguments.values[0]));
    const network_frame frame = {.input =
                                     side ? (shape){side, side, data.image.channels} : data.image,
                                 .classes = data.classes,
                                 .widths = {8, 16},
                                 .dense = 24};
    search_space space;
    must(space_of_networks(&space, wide ? SPACE_WIDE : SPACE_PAPER, (int[]){3, 4}, 2, &frame));

    gsl_rng *rng = random_stream(seed, "sample model", 0, 0);
    genome genes = genome_random(&space, rng);
    network_plan plan = genome_plan(&space, &genes);
    must(!given || plan_of_genome(given, &frame, &plan));
    tensor_list list;
    tensors_list(&plan, &list);
    float *weights = allocate(list.floats, sizeof *weights);
    for (const tensor *each = list.tensors; each < list.tensors + list.count; each++)
        for (size_t i = 0; i < tensor_size(each); i++)
            weights[each->offset + i] = random_weight(each, rng);
    genome_text text = genome_print(&space, &genes);
    model network = model_of(&plan, weights, given ? given : text.text, &data);
    network.calibration.temperature = (float)temperature;
    must(model_save(&network, arguments.values[1]));
    model_free(&network);
    free(weights);
    gsl_rng_free(rng);
    dataset_close(&data);
    return 0;
}
