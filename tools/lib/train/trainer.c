#include "train/trainer.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "train/batches.h"
#include "train/checkpoint.h"
#include "train/initial.h"

constexpr double CHECKPOINT_SECONDS = 30;
constexpr double PROGRESS_SECONDS = 1;

typedef struct {
    const training *job;
    const backend *calls;
    engine *engine;
    recipe recipe;
    checkpoint state;
    double started; /* on the clock, as if there had been no break */
} session;

static bool read_checkpoint(checkpoint *state, const char *path) {
    if (!path || !file_exists(path))
        return false;
    size_t size;
    char *bytes = file_read(path, &size);
    bool usable = bytes && checkpoint_parse(state, bytes, size);
    if (!usable)
        notice("training from the start, as %s is of no use: %s", path, failure());
    free(bytes);
    return usable;
}

static bool start(session *run) {
    tensor_list list;
    tensors_list(&run->job->plan, &list);
    checkpoint *state = &run->state;
    *state = (checkpoint){.training = run->job->key,
                          .floats = list.floats,
                          .weights = allocate(list.floats, sizeof(float)),
                          .velocities = allocate(list.floats, sizeof(float))};
    const bool resumed = read_checkpoint(state, run->job->checkpoint);
    if (!resumed)
        initial_weights(run->job, &list, state->weights);
    run->started -= state->seconds;
    return run->calls->write(run->engine, PART_WEIGHTS, state->weights) &&
           (!resumed || run->calls->write(run->engine, PART_VELOCITIES, state->velocities));
}

/* Waits for the back end, and brings the loss and the time up to date. */
static bool catch_up(session *run) {
    double loss = 0;
    bool taken = run->calls->take_loss(run->engine, &loss);
    run->state.loss_sum += loss;
    run->state.seconds = clock_seconds() - run->started;
    return taken;
}

static bool save(session *run) {
    return catch_up(run) && run->calls->read(run->engine, PART_WEIGHTS, run->state.weights) &&
           run->calls->read(run->engine, PART_VELOCITIES, run->state.velocities) &&
           checkpoint_save(&run->state, run->job->checkpoint);
}

/* True at most once in `interval`. */
static bool is_due(double *last, double interval) {
    const double now = clock_seconds();
    if (now - *last < interval)
        return false;
    *last = now;
    return true;
}

/* Stops early where the loss is no longer a number. */
static bool take_steps(session *run, batch_source *batches) {
    const training *job = run->job;
    checkpoint *state = &run->state;
    const double interval = job->checkpoint_seconds ? job->checkpoint_seconds : CHECKPOINT_SECONDS;
    double saved = clock_seconds(), reported = saved;
    while (state->steps_done < run->recipe.steps && isfinite(state->loss_sum)) {
        const int64_t epoch = batches->epoch;
        const batch images = batches_at(batches, state->steps_done);
        update_rule rules[ROLE_COUNT];
        recipe_rules(&run->recipe, state->steps_done++, rules);
        if (!run->calls->step(run->engine, &images, rules))
            return false;
        if (batches->epoch != epoch && !catch_up(run))
            return false;
        if (job->checkpoint && is_due(&saved, interval) && !save(run))
            return false;
        if (job->progress && is_due(&reported, PROGRESS_SECONDS))
            job->progress((double)state->steps_done / (double)run->recipe.steps, job->context);
    }
    return catch_up(run);
}

static bool all_finite(const checkpoint *state) {
    bool finite = isfinite(state->loss_sum);
    for (size_t i = 0; i < state->floats; i++)
        finite &= isfinite(state->weights[i]) != 0;
    return finite || fail("the training diverged: its loss or weights are not finite");
}

training_status train_network(const training *job, trained_network *result) {
    session run = {job, job->backend->calls, .recipe = recipe_for(job), .started = clock_seconds()};
    run.engine = run.calls->open(&job->plan, &(engine_options){.batch = run.recipe.batch,
                                                               .threads = job->backend->threads,
                                                               .trains = true,
                                                               .on_gpu = job->backend->on_gpu,
                                                               .smoothing = run.recipe.smoothing});
    *result = (trained_network){0};
    if (!run.engine)
        return TRAINING_INTERRUPTED;
    batch_source batches = batches_open(job, &run.recipe);
    const bool finished = start(&run) && take_steps(&run, &batches) &&
                          run.calls->read(run.engine, PART_WEIGHTS, run.state.weights);
    batches_close(&batches);
    run.calls->close(run.engine);
    free(run.state.velocities);
    result->seconds = run.state.seconds;
    if (!finished || !all_finite(&run.state)) {
        free(run.state.weights);
        return finished ? TRAINING_DIVERGED : TRAINING_INTERRUPTED;
    }
    result->weights = run.state.weights;
    result->loss = run.state.loss_sum / (double)run.recipe.steps;
    return TRAINED;
}

int64_t training_bytes(const training *job) {
    /* Each weight has a velocity, a gradient and two copies in a checkpoint. A filter is also held
     * transformed. Each map has its values and at most as much gradient. */
    constexpr int WEIGHT_COPIES = 5;
    constexpr int FILTER_COPIES = 5;
    constexpr int MAP_COPIES = 2;
    constexpr int PROGRAM_BYTES = 32 << 20;
    const network_plan *plan = &job->plan;
    int64_t floats = WEIGHT_COPIES * plan_parameters(plan);
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++) {
        if (!layer_convolves(each) && each->kind != LAYER_ADD)
            continue;
        const int64_t width = each->output.channels < 16 ? 16 : each->output.channels;
        const int64_t map = recipe_batch(job) * width * each->output.height * each->output.width;
        floats += MAP_COPIES * map;
        if (each->kind == LAYER_CONVOLUTION)
            floats += 9 * width * width * FILTER_COPIES;
    }
    return PROGRAM_BYTES + floats * (int64_t)sizeof(float);
}
