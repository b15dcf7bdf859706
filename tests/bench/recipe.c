#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/options.h"
#include "network/plan_json.h"
#include "train/initial.h"
#include "train/recipe.h"

static const char USAGE[] =
    "DATA_SET_FILE\n"
    "Prints our recipe for the plan on standard input, so that a peer can follow it: a line of\n"
    "JSON, then the initial weights as floats.";

constexpr int POINTS = 101;

/* Each role's rule, with its rate at even distances through the training. */
static cJSON *rules_of(const recipe *chosen) {
    cJSON *list = cJSON_CreateArray();
    for (int role = 0; role < ROLE_COUNT; role++) {
        update_rule rules[ROLE_COUNT];
        float rates[POINTS];
        for (int point = 0; point < POINTS; point++) {
            recipe_rules(chosen, (chosen->steps - 1) * point / (POINTS - 1), rules);
            rates[point] = rules[role].rate;
        }
        cJSON *rule = cJSON_CreateObject();
        cJSON_AddBoolToObject(rule, "muon", role == ROLE_FIRST_FILTERS || role == ROLE_FILTERS);
        cJSON_AddNumberToObject(rule, "momentum", rules[role].momentum);
        cJSON_AddNumberToObject(rule, "decay", rules[role].decay);
        cJSON_AddItemToObject(rule, "rates", cJSON_CreateFloatArray(rates, POINTS));
        cJSON_AddItemToArray(list, rule);
    }
    return list;
}

int main(int argc, char **argv) {
    dataset data;
    training job = {.data = &data, .seed = 1};
    const option options[] = {{"images", "N", "to train on", .integer = &job.images.count},
                              {"epochs", "E", "over them", .number = &job.epochs},
                              {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1 || job.images.count < 1 || job.epochs <= 0)
        die_usage("give --images, --epochs and one data set file");
    cJSON *plan = json_read("-");
    must(plan && plan_from_json(plan, &job.plan) && dataset_open(&data, arguments.values[0]));

    const recipe chosen = recipe_for(&job);
    cJSON *head = cJSON_CreateObject();
    cJSON_AddNumberToObject(head, "batch", chosen.batch);
    cJSON_AddBoolToObject(head, "mirror", chosen.mirrors);
    cJSON_AddNumberToObject(head, "shift", chosen.shift);
    cJSON_AddNumberToObject(head, "erased", chosen.erased);
    cJSON_AddNumberToObject(head, "smoothing", chosen.smoothing);
    cJSON_AddNumberToObject(head, "dropout", chosen.dropout);
    cJSON_AddItemToObject(head, "rules", rules_of(&chosen));
    puts(cJSON_PrintUnformatted(head));

    tensor_list list;
    tensors_list(&job.plan, &list);
    float *weights = allocate(list.floats, sizeof *weights);
    initial_weights(&job, &list, weights);
    fwrite(weights, sizeof *weights, list.floats, stdout);
    free(weights);
    return 0;
}
