#include "budget/probe.h"

#include <stdlib.h>

#include "base/clock.h"
#include "train/recipe.h"

constexpr int FEWEST_STEPS = 2;
constexpr int FIT_ROUNDS = 200;
constexpr double FIT_STIFFNESS = 0.02;

/* Stands between the trainer and its back end. The first step is not timed, since it pays for
 * touching the memory, which varies far more than a step does. */
typedef struct {
    const backend *calls;
    double allowed, started, ended;
    int steps; /* that were timed; -1 before the first step */
    bool done;
} stopwatch_state;

static stopwatch_state stopwatch;

static bool timed_step(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]) {
    if (!stopwatch.calls->step(self, images, rules))
        return false;
    stopwatch.done = ++stopwatch.steps >= FEWEST_STEPS &&
                     clock_seconds() - stopwatch.started >= stopwatch.allowed;
    double loss; /* taking it waits for the steps so far */
    if ((stopwatch.steps == 0 || stopwatch.done) && !stopwatch.calls->take_loss(self, &loss))
        return stopwatch.done = false;
    stopwatch.ended = clock_seconds();
    if (stopwatch.steps == 0)
        stopwatch.started = stopwatch.ended;
    return !stopwatch.done;
}

bool probe_training(const training *job, double seconds, probe *measured) {
    backend calls = *job->backend->calls;
    calls.step = timed_step;
    loaded_backend watched = *job->backend;
    watched.calls = &calls;
    training start = *job;
    start.backend = &watched;
    start.batch = recipe_batch(job);
    start.epochs = fmax(job->epochs, FEWEST_STEPS + 1);
    stopwatch = (stopwatch_state){job->backend->calls, seconds, .steps = -1};

    trained_network trained;
    const training_status status = train_network(&start, &trained);
    free(trained.weights);
    const double step_seconds = (stopwatch.ended - stopwatch.started) / stopwatch.steps;
    measured->ready = stopwatch.started - START_STEPS * step_seconds;
    work_of_step(job, start.batch, measured->shares);
    for (int kind = 0; kind < WORK_KINDS; kind++)
        measured->shares[kind] /= step_seconds;
    return stopwatch.done || (status != TRAINING_INTERRUPTED && stopwatch.steps > 0);
}

static double weighted_sum(const double *factors, const probe *measured) {
    double sum = 0;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        sum += factors[kind] * measured->shares[kind];
    return sum;
}

/* Least squares, one factor at a time. None is negative, and each is drawn toward a common factor,
 * so that a few probes are enough. */
void probe_fit(const probe *probes, int count, double factors[WORK_KINDS]) {
    double total = 0;
    for (int i = 0; i < count; i++)
        for (int kind = 0; kind < WORK_KINDS; kind++)
            total += probes[i].shares[kind];
    const double common = count / total, pull = FIT_STIFFNESS / (common * common);
    for (int kind = 0; kind < WORK_KINDS; kind++)
        factors[kind] = common;
    for (int round = 0; round < FIT_ROUNDS * WORK_KINDS; round++) {
        const int kind = round % WORK_KINDS;
        double slope = pull * (factors[kind] - common), curvature = pull;
        for (const probe *each = probes; each < probes + count; each++) {
            slope += each->shares[kind] * (weighted_sum(factors, each) - 1);
            curvature += each->shares[kind] * each->shares[kind];
        }
        factors[kind] = fmax(0, factors[kind] - slope / curvature);
    }
}
