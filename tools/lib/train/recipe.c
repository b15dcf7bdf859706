#include "train/recipe.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

/* The rates below are for this batch, this many images seen, and a layer of this many inputs. */
static const double USUAL_BATCH = 64, USUAL_SEEN = 20000, USUAL_INPUTS = 1024;

static const float MUON_MOMENTUM = 0.65f, SGD_MOMENTUM = 0.9f, HEAD_DECAY = 0.02f;
static const float WARM_UP = 0.05f; /* share of the steps in which SGD's rates rise */

static double images_seen(const training *job) {
    return job->epochs * job->images.count;
}

/* A short training needs steps more than it needs exact ones. */
static int batch_for_length(double seen) {
    if (seen < 6000)
        return 32;
    return seen < 200000 ? 64 : 128;
}

int recipe_batch(const training *job) {
    const int size = job->batch ? job->batch : batch_for_length(images_seen(job));
    return job->images.count ? smaller(size, job->images.count) : size;
}

int *class_sizes(const dataset *data, image_range images) {
    int *sizes = allocate(data->classes, sizeof *sizes);
    for (int i = images.first; i < images.first + images.count; i++)
        sizes[data->labels[i]]++;
    return sizes;
}

/* A balanced training shows a rare class's few images over and over, until it knows them by heart.
 * Blends never repeat. */
static bool needs_blends(const training *job) {
    constexpr double LEAST_EPOCHS = 6;
    constexpr int LEAST_REPEATS = 4; /* in an epoch, of each image of the rarest class */
    if (!job->balanced || job->epochs < LEAST_EPOCHS)
        return false;
    int *sizes = class_sizes(job->data, job->images);
    int present = 0, rarest = job->images.count;
    for (int c = 0; c < job->data->classes; c++)
        if (sizes[c]) {
            present++;
            rarest = smaller(rarest, sizes[c]);
        }
    free(sizes);
    return present && rarest && job->images.count / present / rarest >= LEAST_REPEATS;
}

/* What guards against overfitting only slows a network that sees each image once or twice. */
static void choose_regularisation(recipe *chosen, const training *job) {
    static const struct {
        double from_epochs, shift, erased; /* shares of the image's side */
    } LEVELS[] = {{30, 1.0 / 8, 1.0 / 4}, {6, 1.0 / 16, 0}, {3, 1.0 / 32, 0}, {0, 0, 0}};
    int level = 0;
    while (job->epochs < LEVELS[level].from_epochs)
        level++;
    const int side = smaller(job->plan.input.height, job->plan.input.width);
    chosen->shift = (int)lround(side * LEVELS[level].shift);
    chosen->erased = (int)(side * LEVELS[level].erased);
    chosen->mirrors = job->data->mirrors && job->epochs > 1;
    chosen->dropout = (float)fmin(0.5, 0.06 * log2(fmax(1, job->epochs)));
    chosen->blend = needs_blends(job) ? 0.5f : 0;
    chosen->smoothing = 0.2f;
}

/* A layer's largest stable rate falls as its inputs grow in number. */
static double for_inputs(double inputs, double power) {
    return pow(fmin(2, USUAL_INPUTS / inputs), power);
}

static void choose_rates(float rates[ROLE_COUNT], const training *job, int batch_size) {
    const network_plan *plan = &job->plan;
    const layer *classifier = &plan->layers[plan->layer_count - 1];
    const layer *dense = plan_find(plan, LAYER_DENSE);
    const double common = plan->rate_factor * sqrt(batch_size / USUAL_BATCH);
    const double for_length = pow(fmin(1, USUAL_SEEN / images_seen(job)), 0.15);
    rates[ROLE_FILTERS] = (float)(0.045 * common * for_length);
    rates[ROLE_FIRST_FILTERS] = 0.6f * rates[ROLE_FILTERS];
    rates[ROLE_DEPTHWISE] = (float)(0.1 * common);
    rates[ROLE_SCALE] = (float)(0.02 * common);
    rates[ROLE_SHIFT] = (float)(0.2 * common);
    rates[ROLE_DENSE] = dense ? (float)(0.03 * common * for_inputs(dense->input.channels, 0.7)) : 0;
    rates[ROLE_CLASSIFIER] =
        (float)(common * (dense ? 0.004 * for_inputs(classifier->input.channels, 0.5) : 0.001));
    rates[ROLE_BIAS] = rates[ROLE_CLASSIFIER];
}

recipe recipe_for(const training *job) {
    recipe chosen = {.batch = recipe_batch(job)};
    chosen.steps = llround(fmax(1, images_seen(job) / chosen.batch));
    choose_regularisation(&chosen, job);
    choose_rates(chosen.rates, job, chosen.batch);
    return chosen;
}

void recipe_rules(const recipe *chosen, int64_t step, update_rule rules[ROLE_COUNT]) {
    const float done = ((float)step + 0.5f) / (float)chosen->steps;
    const float cycle = fminf(done / WARM_UP, (1 - done) / (1 - WARM_UP));
    for (int role = 0; role < ROLE_COUNT; role++) {
        const float rate = chosen->rates[role];
        if (role == ROLE_FILTERS || role == ROLE_FIRST_FILTERS)
            rules[role] = (update_rule){rate * (1 - done), MUON_MOMENTUM, 0};
        else if (role == ROLE_MEAN || role == ROLE_VARIANCE)
            rules[role] = (update_rule){fmaxf(0.1f, 2 / (float)(step + 2)), 0, 0};
        else
            rules[role] = (update_rule){
                rate * cycle, SGD_MOMENTUM,
                role == ROLE_SCALE || role == ROLE_SHIFT || role == ROLE_DEPTHWISE ? 0
                                                                                   : HEAD_DECAY};
    }
}
