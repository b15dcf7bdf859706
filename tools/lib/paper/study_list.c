/* Plans the fitness study: its list of trainings. */
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "paper/study.h"
#include "search/trials.h"

constexpr int DRAWS_A_NETWORK = 100;

bool study_recipe_parse(const char *text, study_recipe *recipe) {
    phrase copy = phrase_of("%s", text);
    char *rest = copy.text, *parts[5];
    for (int i = 0; i < COUNT_OF(parts); i++)
        parts[i] = strsep(&rest, ",");
    recipe->own_seeds = parts[4] != nullptr;
    bool parsed = parts[3] && !rest && (!parts[4] || strcmp(parts[4], "own") == 0) &&
                  parse_integer(parts[0], &recipe->images) &&
                  parse_number(parts[1], &recipe->epochs) &&
                  parse_integer(parts[2], &recipe->side) && parse_integer(parts[3], &recipe->seeds);
    return (parsed && recipe->seeds >= 1 && recipe->seeds <= MAX_STUDY_SEEDS) ||
           fail("'%s' is not IMAGES,EPOCHS,SIDE,SEEDS or that and ',own', with 1 to %d seeds", text,
                MAX_STUDY_SEEDS);
}

static bool pick_networks(trial_log *drawn, const search_space *space, int wanted) {
    gsl_rng *rng = random_stream(1, "study", 0, 0);
    for (int draw = 0; drawn->count < wanted && draw < wanted * DRAWS_A_NETWORK; draw++) {
        genome random = genome_random(space, rng), canonical = genome_canonical(space, &random);
        trials_add(drawn, &canonical, 0);
    }
    gsl_rng_free(rng);
    return drawn->count == wanted ||
           fail("the space gave only %d different networks", drawn->count);
}

/* The long training's seeds are its own, so that no cheap one shares its luck. */
static int seed_of(const study_recipe *recipe, bool is_long, int repeat, int network) {
    int seed = 1 + repeat + (is_long ? MAX_STUDY_SEEDS : 0);
    return recipe->own_seeds ? seed * MAX_STUDY_NETWORKS + network : seed;
}

bool study_write_list(const char *path, const search_space *space, int networks,
                      const study_recipe *recipes, int recipe_count) {
    trial_log drawn = {0};
    output out;
    bool written = pick_networks(&drawn, space, networks) && output_open(&out, path);
    if (written) {
        fputs("recipe,repeat,genome,subset,epochs,image_size,seed\n", out.stream);
        for (const study_recipe *recipe = recipes; recipe < recipes + recipe_count; recipe++)
            for (int repeat = 0; repeat < recipe->seeds; repeat++)
                for (int network = 0; network < networks; network++)
                    fprintf(out.stream, "%td,%d,%s,%d,%g,%d,%d\n", recipe - recipes, repeat,
                            genome_print(space, &drawn.trials[network].genes).text, recipe->images,
                            recipe->epochs, recipe->side,
                            seed_of(recipe, recipe == recipes, repeat, network));
        written = output_commit(&out);
    }
    trials_free(&drawn);
    return written;
}
