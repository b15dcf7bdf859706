/* The fitness study: random networks under one long training and several cheap ones, to see which
 * cheap one ranks them best. */
#pragma once

#include "base/bounds.h"
#include "render/picture.h"
#include "render/text_table.h"
#include "report/record.h"
#include "space/space.h"

typedef struct {
    int images;
    double epochs;
    int side;
    int seeds;      /* trainings of each network */
    bool own_seeds; /* if not, all networks share each seed, and so see the same batches */
} study_recipe;

/* From IMAGES,EPOCHS,SIDE,SEEDS, perhaps followed by ",own". */
[[nodiscard]] bool study_recipe_parse(const char *text, study_recipe *recipe);

/* Writes the list of trainings, for `networks` different random networks. The first recipe is the
 * long one. */
[[nodiscard]] bool study_write_list(const char *path, const search_space *space, int networks,
                                    const study_recipe *recipes, int recipe_count);

/* What one score, top-1 or loss, tells about the networks under one recipe. NaN where there are
 * too few seeds to say. */
typedef struct {
    double mean;
    double network_deviation; /* with the seeds' noise taken out */
    double seed_deviation;    /* without what a shared seed does to all networks alike */
    double seed_correlation;  /* Spearman's, of two seeds; the mean over all pairs */
    double correlation;       /* of one seed with the long training's top-1; the mean over seeds */
} study_finding;

/* Higher scores are better. */
study_finding study_analyse(const double *scores, /* (seeds, networks) */
                            const double *truth,  /* (networks) */
                            int seeds, int networks, bool own_seeds);

typedef struct {
    study_recipe recipe;
    double seconds; /* of one training */
    study_finding by_top_1, by_loss;
} study_row;

typedef struct {
    study_row rows[MAX_STUDY_RECIPES];
    int row_count, networks;
} study;

/* Reads list.csv and trainings.csv in `folder`, and analyses each recipe. The first row is the long
 * training. Fails unless every training of the list succeeded. */
[[nodiscard]] bool study_read(study *found, const char *folder);

[[nodiscard]] bool table_fitness(text_table *table, const record *run);
[[nodiscard]] bool figure_fitness(picture *drawing, const record *run);
