/* summary.json: a finished run's result and its cost. docs/formats.md describes each field.
 * A number that a run does not have is NaN, and such a text is nullptr. */
#pragma once

#include <math.h>

#include "base/bounds.h"
#include "network/plan.h"
#include "stats/scorecard.h"

/* A share from 0 to 1, with its 95% interval. */
typedef struct {
    double value;
    interval range;
} measured_share;

constexpr measured_share NOT_MEASURED = {NAN, {NAN, NAN}};

/* The same answers, counted by picture and by class. */
typedef struct {
    measured_share top1, balanced;
} accuracy_pair;

/* A finalist or a random network, over its seeds. */
typedef struct {
    char *genome;
    double parameters, fitness;
    accuracy_pair mean;
    int seeds;
    double top1[MAX_FINALIST_SEEDS], balanced[MAX_FINALIST_SEEDS]; /* of each seed */
} standing;

typedef struct {
    standing *entries;
    int count;
} standing_list;

/* One method's best network and its totals, as if it had run alone. */
typedef struct {
    char *method, *genome;
    double fitness, per_output, parameters;
    int evaluations, trainings;
    double seconds;
} method_summary;

/* It owns its texts and arrays. */
typedef struct {
    char *goal, *experiment, *budget, *data;
    bool balanced; /* fitness, the choice of the winner and the headline are by balanced accuracy */

    char *genome; /* the winner */
    double parameters, flops;
    double fitness, fitness_per_output;
    accuracy_pair validation;

    /* Of the final model. */
    accuracy_pair test;             /* without copies of training pictures */
    accuracy_pair test_with_copies; /* on all the test pictures */
    double test_per_output, test_images;
    scorecard test_score; /* without those copies; no classes in 0.1.0's files */
    double final_epochs, prediction_flops, temperature, calibration_pictures;

    standing_list finalists, random_networks;
    accuracy_pair random; /* the mean of the random networks */

    method_summary *methods;
    int method_count;
    double iterations; /* the last one */
    int evaluations, trainings, failures;
    char *stopped;

    struct {
        double search_seconds, finalist_seconds, final_seconds, search_wall_seconds;
    } cost;
    struct {
        char *cpu, *backend, *kernels, *precision;
        int cores, jobs;
    } hardware;
    int skipped_pictures;
    char *version, *commit;
    network_plan plan; /* the winner's; without layers where a genome is not a network */
} run_summary;

/* Reads the summary of any release. It leaves nothing to free where it fails. */
[[nodiscard]] bool summary_read(const char *path, run_summary *summary);
[[nodiscard]] bool summary_write(const char *path, const run_summary *summary);
void summary_free(run_summary *summary);

/* The one of `pair` that the run goes by. */
static inline measured_share by_metric(accuracy_pair pair, bool balanced) {
    return balanced ? pair.balanced : pair.top1;
}

void standings_free(standing_list *standings);
