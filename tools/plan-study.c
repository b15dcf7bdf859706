#include <stdlib.h>

#include "base/options.h"
#include "paper/study.h"
#include "settings/setting_table.h"

static const char USAGE[] =
    "LONG CHEAP...\n"
    "Lists the trainings of a fitness study as CSV: random networks under each recipe. A recipe\n"
    "is IMAGES,EPOCHS,SIDE,SEEDS, with ',own' after it for a different seed for each network.\n"
    "The first is the long training that the others are judged by.";

int main(int argc, char **argv) {
    const char *path = nullptr, *node_list = "3,4,5";
    int networks = 24;
    const option options[] = {
        {"networks", "N", "how many different ones; 24", .integer = &networks},
        {"nodes", "LIST", "in each stage; 3,4,5", .text = &node_list},
        {"output", "FILE", "where to write the list", .text = &path},
        {0},
    };
    operands given = options_parse(argc, argv, USAGE, options);
    if (given.count < 2 || given.count > MAX_STUDY_RECIPES)
        die_usage("give 2 to %d recipes, the long one first", MAX_STUDY_RECIPES);
    if (networks < 2 || networks > MAX_STUDY_NETWORKS)
        die_usage("--networks must be 2 to %d", MAX_STUDY_NETWORKS);
    study_recipe recipes[MAX_STUDY_RECIPES];
    for (int i = 0; i < given.count; i++)
        if (!study_recipe_parse(given.values[i], &recipes[i]))
            die_usage("%s", failure());

    run_settings settings = settings_empty();
    must(setting_parse(&settings, setting_named("NODES"), node_list));
    const network_frame any_frame = {.input = {64, 64, 3}, .classes = 10};
    search_space space;
    must(space_of_networks(&space, SPACE_PAPER, settings.nodes.values, settings.nodes.count,
                           &any_frame));
    must(study_write_list(path, &space, networks, recipes, given.count));
    return EXIT_SUCCESS;
}
