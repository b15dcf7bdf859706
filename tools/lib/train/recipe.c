#include "train/recipe.h"

#include <math.h>

int recipe_batch(const training *job) {
    int size = job->batch ? job->batch : 128;
    return job->images.count > 0 && job->images.count < size ? job->images.count : size;
}

recipe recipe_for(const training *job) {
    const int size = recipe_batch(job);
    return (recipe){.batch = size,
                    .steps = llround(fmax(1, job->epochs * job->images.count / size)),
                    .smoothing = 0.1f,
                    .dropout = 0.5f,
                    .mirrors = job->data->mirrors && job->epochs > 1,
                    .shift = 0,
                    .erased = 0,
                    .rate_factor = (float)job->plan.rate_factor};
}

void recipe_rules(const recipe *chosen, int64_t step, update_rule rules[ROLE_COUNT]) {
    const float done = ((float)step + 0.5f) / (float)chosen->steps;
    const float falling = chosen->rate_factor * powf(1 - done, 1);
    const float warm = 0.15f;
    const float cycle = chosen->rate_factor * fminf(done / warm, (1 - done) / (1 - warm));
    const float momentum = 0.9f, decay = 5e-4f;
    rules[ROLE_FILTERS] = (update_rule){RULE_MUON, 0.1f * falling, 0.6f, 0};
    rules[ROLE_FIRST_FILTERS] = rules[ROLE_FILTERS];
    rules[ROLE_FIRST_FILTERS].rate *= 1;
    rules[ROLE_SCALE] = (update_rule){RULE_SGD, 0.02f * cycle, momentum, decay};
    rules[ROLE_SHIFT] = (update_rule){RULE_SGD, 0.02f * cycle, momentum, decay};
    rules[ROLE_DENSE] = (update_rule){RULE_SGD, 0.02f * cycle, momentum, decay};
    rules[ROLE_CLASSIFIER] = (update_rule){RULE_SGD, 0.02f * cycle, momentum, decay};
    rules[ROLE_BIAS] = rules[ROLE_CLASSIFIER];
    rules[ROLE_MEAN] = (update_rule){RULE_AVERAGE, fmaxf(0.2f, 1 / (float)(step + 1)), 0, 0};
    rules[ROLE_VARIANCE] = rules[ROLE_MEAN];
}
