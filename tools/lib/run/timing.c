#include "run/timing.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/random.h"
#include "run/ending.h"
#include "run/job.h"
#include "run/pace.h"
#include "run/settings.h"
#include "train/recipe.h"

enum { SAMPLES = 16, FEWEST_PROBES = 2, FIT_ROUNDS = 200 };

/* Of TIME, for measuring a lone training and a candidate's. */
static const double LONE_PROBING = 0.02, SEARCH_PROBING = 0.005, MOST_PROBING_SECONDS = 30;
static const double FIT_STIFFNESS = 0.02;

/* For the export, the report and what the model misses. */
static const double RESERVED_SECONDS = 0.5, RESERVED_SHARE = 0.02;

static const double WANTED_TRAININGS = 24, MOST_CANDIDATE_EPOCHS = 20, LEAST_CANDIDATE_IMAGES = 256;
static const double LEAST_FINAL_EPOCHS = 10; /* no larger network than can have these is tried */

typedef struct {
    genome_text genomes[SAMPLES]; /* by rising FLOPs */
    double flops[SAMPLES];
} sample;

static sample draw_sample(const run_context *run) {
    sample drawn;
    gsl_rng *rng = random_stream(run->searches[0].seed, "pace", 0, 0);
    for (int i = 0; i < SAMPLES; i++) {
        const genome genes = genome_random(&run->space, rng);
        const double flops = (double)genome_size(&run->space, &genes).flops;
        int place = i;
        for (; place > 0 && drawn.flops[place - 1] > flops; place--) {
            drawn.genomes[place] = drawn.genomes[place - 1];
            drawn.flops[place] = drawn.flops[place - 1];
        }
        drawn.genomes[place] = genome_print(&run->space, &genes);
        drawn.flops[place] = flops;
    }
    gsl_rng_free(rng);
    return drawn;
}

static bool time_steps(training *probe, double steps, double *seconds) {
    probe->epochs = steps * probe->batch / probe->images.count;
    trained_network trained;
    const bool ran = train_network(probe, &trained) != TRAINING_INTERRUPTED;
    free(trained.weights);
    *seconds = trained.seconds;
    return ran;
}

/* Gives each kind of work as a share of the step's seconds. A run of one step shows the start-up.
 */
static bool probe_step(training *probe, double allowed, double shares[WORK_KINDS]) {
    probe->batch = recipe_batch(probe);
    double once, longer;
    if (!time_steps(probe, 1, &once))
        return false;
    const double steps = fmax(2, floor(allowed / once));
    if (!time_steps(probe, 1 + steps, &longer))
        return false;
    const double step = fmax((longer - once) / steps, 0.5 * longer / (1 + steps));
    pace_work_of_step(&probe->plan, probe->batch, shares);
    for (int kind = 0; kind < WORK_KINDS; kind++)
        shares[kind] /= step;
    return true;
}

static double weighted_sum(const double *factors, const double *shares) {
    double sum = 0;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        sum += factors[kind] * shares[kind];
    return sum;
}

/* Factors that make each probe's shares add up to 1: least squares, none negative, and each drawn
 * toward one common factor, so that a few probes are enough. */
static cJSON *fit_factors(double shares[][WORK_KINDS], int probes) {
    double common = 0, factors[WORK_KINDS];
    for (int i = 0; i < probes * WORK_KINDS; i++)
        common += shares[i / WORK_KINDS][i % WORK_KINDS];
    common = probes / common;
    for (int kind = 0; kind < WORK_KINDS; kind++)
        factors[kind] = common;
    const double pull = FIT_STIFFNESS / (common * common);
    for (int round = 0; round < FIT_ROUNDS * WORK_KINDS; round++) {
        const int kind = round % WORK_KINDS;
        double slope = pull * (factors[kind] - common), curvature = pull;
        for (int i = 0; i < probes; i++) {
            slope += shares[i][kind] * (weighted_sum(factors, shares[i]) - 1);
            curvature += shares[i][kind] * shares[i][kind];
        }
        factors[kind] = fmax(0, factors[kind] - slope / curvature);
    }
    return cJSON_CreateDoubleArray(factors, WORK_KINDS);
}

static cJSON *sample_row(const run_context *run, const sample *drawn, int index, bool lone) {
    const char *name = drawn->genomes[index].text;
    cJSON *row = lone ? ending_final_row(run, name, NAN) : row_for(run, "candidate", name);
    if (!field_is_set(row, "epochs") || (lone && !run_has(run, "FINAL_EPOCHS")))
        put_number(row, "epochs", lone ? LEAST_FINAL_EPOCHS : 1);
    return row;
}

static bool measure(run_context *run, const dataset *data, const sample *drawn, bool lone) {
    /* Spread over the sizes at whatever point time runs out. */
    static const int ORDER[] = {8, 3, 12, 0, 14, 6, 10, 1, 13, 5};
    enum { MOST_PROBES = sizeof ORDER / sizeof *ORDER };
    const backend_request request = {run_text(run, "BACKEND"), run_text(run, "PRECISION"),
                                     run_threads(run->settings, lone)};
    loaded_backend loaded;
    if (!backend_load(&request, &loaded))
        return false;
    const double allowed = fmin(MOST_PROBING_SECONDS,
                                run_number(run, "TIME") * (lone ? LONE_PROBING : SEARCH_PROBING));
    const double deadline = clock_seconds() + allowed;
    double shares[MOST_PROBES][WORK_KINDS];
    int probes = 0;
    for (; probes < MOST_PROBES && (probes < FEWEST_PROBES || clock_seconds() < deadline);
         probes++) {
        cJSON *row = sample_row(run, drawn, ORDER[probes], lone);
        training probe;
        const bool valid = row_training(run, row, &probe);
        cJSON_Delete(row);
        probe.data = data;
        probe.backend = &loaded;
        if (!valid || !probe_step(&probe, allowed / MOST_PROBES, shares[probes]))
            return false;
    }
    put(field(run->settings, "pace"), lone ? "lone" : "search", fit_factors(shares, probes));
    return true;
}

static double epochs_within(const run_context *run, const sample *drawn, int index, bool lone,
                            double seconds) {
    cJSON *row = sample_row(run, drawn, index, lone);
    const double epochs = pace_epochs_within(run, row, seconds);
    cJSON_Delete(row);
    return epochs;
}

/* For the search and the finalists. Time is better spent on the final training until that has many
 * epochs, and a small validation split can tell few networks apart. */
static double share_for_choosing(const run_context *run, const sample *drawn) {
    if (!run_makes_model(run))
        return 1;
    const double epochs = epochs_within(run, drawn, SAMPLES / 2, true, run_number(run, "TIME"));
    const double discernment = fmin(1, sqrt(field_number(run->data, "validation") / 1000));
    return fmax(0.1, fmin(0.5, 0.1 * log2(epochs / 2)) * discernment);
}

/* At equal epochs the largest network tends to win, also where TIME could not finish it. */
static bool limit_size(run_context *run, const sample *drawn, double final_seconds) {
    int largest = SAMPLES - 1;
    while (largest > SAMPLES / 4 && run_makes_model(run) &&
           epochs_within(run, drawn, largest, true, final_seconds) < LEAST_FINAL_EPOCHS)
        largest--;
    if (largest < SAMPLES - 1)
        settle_number(run->settings, "MAX_FLOPS", drawn->flops[largest]);
    return run_from_settings(run, run->settings);
}

static void size_candidates(run_context *run, const sample *drawn, double seconds_each) {
    const double epochs = epochs_within(run, drawn, SAMPLES / 2, false, seconds_each);
    const double available = fmin(run_number(run, "SUBSET"), field_number(run->data, "training"));
    const double images = fmax(LEAST_CANDIDATE_IMAGES, epochs * available);
    settle_number(run->settings, "EPOCHS",
                  fmin(MOST_CANDIDATE_EPOCHS, fmax(1, round(10 * images / available) / 10)));
    if (images / run_number(run, "EPOCHS") < 0.9 * available)
        settle_number(run->settings, "SUBSET", fmax(2, round(images / run_number(run, "EPOCHS"))));
}

bool timing_settle(run_context *run, const dataset *data, int workers, double started) {
    cJSON *settings = run->settings, *pace = cJSON_AddObjectToObject(settings, "pace");
    put_number(pace, "workers", workers);
    const int side =
        data->image.height < data->image.width ? data->image.height : data->image.width;
    if (side >= 32 && side >> run->space.stage_count >= 2)
        settle_number(settings, "IMAGE_SIZE",
                      floor(fmax(data->image.height, data->image.width) / 2));
    sample drawn = draw_sample(run);
    if (!measure(run, data, &drawn, true))
        return false;
    const double choosing = share_for_choosing(run, &drawn);
    if (!limit_size(run, &drawn, (1 - choosing) * run_number(run, "TIME")))
        return false;
    drawn = draw_sample(run);
    if (!measure(run, data, &drawn, false))
        return false;

    const double reserved =
        clock_seconds() - started + RESERVED_SECONDS + RESERVED_SHARE * run_number(run, "TIME");
    put_number(pace, "reserved_seconds", round(reserved * 10) / 10);
    const double trainings = fmin(run_number(run, "TRAININGS"), WANTED_TRAININGS);
    const double all_trainings = trainings + ending_contest_work(run, trainings);
    put_number(pace, "search_share", choosing * trainings / all_trainings);
    const double side_by_side = fmin(workers, run_number(run, "FLOCK") * run->method_count);
    size_candidates(run, &drawn, side_by_side * choosing * pace_total_seconds(run) / all_trainings);
    return true;
}
