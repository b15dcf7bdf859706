#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/options.h"
#include "network/plan_json.h"
#include "stats/scorecard.h"
#include "train/classifier.h"
#include "train/trainer.h"

static const char USAGE[] =
    "DATA_SET_FILE\n"
    "Trains the plan on standard input on the training split, and prints JSON with the seconds\n"
    "that took and the top-1 on the validation split.";

int main(int argc, char **argv) {
    backend_request request = {"cpu", "auto", 0};
    loaded_backend loaded;
    dataset data;
    training job = {.data = &data, .epochs = 1, .seed = 1, .backend = &loaded};
    const option options[] = {
        {"backend", "NAME", "cpu, torch or cuda (cpu)", .text = &request.name},
        {"threads", "N", "(every core)", .integer = &request.threads},
        {"epochs", "E", "(1)", .number = &job.epochs},
        {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1)
        die_usage("give one data set file");
    cJSON *plan = json_read("-");
    must(plan && plan_from_json(plan, &job.plan));
    must(dataset_open(&data, arguments.values[0]) && backend_load(&request, &loaded));
    job.images = data.training;

    trained_network trained;
    must(train_network(&job, &trained) == TRAINED);
    const image_range held = data.validation;
    const classifier network = {&job.plan, trained.weights, data.mean, data.deviation,
                                .backend = &loaded};
    float *probabilities = allocate((size_t)held.count * data.classes, sizeof *probabilities);
    must(classify(&network, data.image, held.count,
                  data.pixels + held.first * shape_size(data.image), probabilities));
    scorecard scored = scorecard_of(
        &(answers){held.count, data.classes, probabilities, .labels = data.labels + held.first},
        data.class_names);

    cJSON *result = cJSON_CreateObject();
    cJSON_AddNumberToObject(result, "seconds", trained.seconds);
    cJSON_AddNumberToObject(result, "accuracy", scored.accuracy);
    must(json_write(nullptr, result));
    scorecard_free(&scored);
    free(probabilities);
    free(trained.weights);
    return 0;
}
