#include "budget/timing.h"

#include "base/clock.h"
#include "base/integers.h"
#include "base/random.h"
#include "budget/probe.h"
#include "job/job.h"
#include "job/round.h"
#include "run/ending.h"
#include "settings/settings.h"

enum { SAMPLES = 16, FEWEST_PROBES = 2 };

/* Of TIME, for measuring lone trainings, candidates' trainings, and the winner's. */
static const double LONE_PROBING = 0.015, SEARCH_PROBING = 0.005, WINNER_PROBING = 0.01;
static const double MOST_PROBING_SECONDS = 30;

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

static cJSON *sample_row(const run_context *run, const sample *drawn, int index, bool lone) {
    const char *name = drawn->genomes[index].text;
    cJSON *row = lone ? ending_final_row(run, name, NAN) : row_for(run, "candidate", name);
    if (!field_is_set(row, "epochs") || (lone && !run_has(run, "FINAL_EPOCHS")))
        put_number(row, "epochs", lone ? LEAST_FINAL_EPOCHS : 1);
    return row;
}

static double probing_seconds(const run_context *run, double share) {
    return fmin(MOST_PROBING_SECONDS, share * run_number(run, "TIME"));
}

static bool probe_row(const run_context *run, const dataset *data, const cJSON *row, double seconds,
                      probe *measured) {
    const backend_request request = {run_text(run, "BACKEND"), run_text(run, "PRECISION"),
                                     run_threads(run->settings, field_is(row, "role", "final"))};
    loaded_backend loaded;
    training job;
    if (!backend_load(&request, &loaded) || !row_training(run, row, &job))
        return false;
    job.data = data;
    job.backend = &loaded;
    return probe_training(&job, seconds, measured);
}

static bool measure(run_context *run, const dataset *data, const sample *drawn, bool lone) {
    /* Spread over the sizes at whatever point time runs out. */
    static const int ORDER[] = {8, 3, 12, 0, 14, 6, 10, 1, 13, 5};
    enum { MOST_PROBES = sizeof ORDER / sizeof *ORDER };
    const double allowed = probing_seconds(run, lone ? LONE_PROBING : SEARCH_PROBING);
    const double deadline = clock_seconds() + allowed;
    probe probes[MOST_PROBES];
    int count = 0;
    for (; count < MOST_PROBES && (count < FEWEST_PROBES || clock_seconds() < deadline); count++) {
        cJSON *row = sample_row(run, drawn, ORDER[count], lone);
        const bool probed = probe_row(run, data, row, allowed / MOST_PROBES / 2, &probes[count]);
        cJSON_Delete(row);
        if (!probed)
            return false;
    }
    put(field(run->settings, "pace"), lone ? "lone" : "search", probe_fit(probes, count));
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

static double candidate_images(const run_context *run) {
    return fmin(run_number(run, "SUBSET"), field_number(run->data, "training"));
}

/* Finalists are for a search that is worth checking: each candidate must get its least images. */
static void settle_finalists(run_context *run, const sample *drawn, double seconds_each) {
    const double images =
        epochs_within(run, drawn, SAMPLES / 2, false, seconds_each) * candidate_images(run);
    settle_number(run->settings, "FINALISTS", images >= LEAST_CANDIDATE_IMAGES ? 3 : 0);
    settle_number(run->settings, "RANDOM_NETWORKS", 1);
    settle_number(run->settings, "FINALIST_SEEDS", 1);
}

static void size_candidates(run_context *run, const sample *drawn, double seconds_each) {
    const double epochs = epochs_within(run, drawn, SAMPLES / 2, false, seconds_each);
    const double available = candidate_images(run);
    const double images = fmax(LEAST_CANDIDATE_IMAGES, epochs * available);
    settle_number(run->settings, "EPOCHS",
                  fmin(MOST_CANDIDATE_EPOCHS, fmax(1, round(10 * images / available) / 10)));
    if (images / run_number(run, "EPOCHS") < 0.9 * available)
        settle_number(run->settings, "SUBSET", fmax(2, round(images / run_number(run, "EPOCHS"))));
}

bool timing_settle(run_context *run, const dataset *data, int workers, double started) {
    cJSON *settings = run->settings, *pace = cJSON_AddObjectToObject(settings, "pace");
    put_number(pace, "workers", workers);
    put(pace, "winners", cJSON_CreateObject());
    const int side = smaller(data->image.height, data->image.width);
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

    const double reserved = clock_seconds() - started + probing_seconds(run, WINNER_PROBING) +
                            RESERVED_SECONDS + RESERVED_SHARE * run_number(run, "TIME");
    put_number(pace, "reserved_seconds", round(reserved * 10) / 10);
    const double trainings = fmin(run_number(run, "TRAININGS"), WANTED_TRAININGS);
    const double side_by_side = fmin(workers, run_number(run, "FLOCK") * run->method_count);
    const double training_seconds = side_by_side * choosing * pace_total_seconds(run);
    settle_finalists(run, &drawn, training_seconds / trainings);
    const double all_trainings = trainings + ending_contest_work(run, trainings);
    put_number(pace, "search_share", choosing * trainings / all_trainings);
    size_candidates(run, &drawn, training_seconds / all_trainings);
    return true;
}

static bool measure_winner(const run_context *run, const cJSON *row, cJSON *winners) {
    dataset data;
    probe measured;
    if (!dataset_open(&data, field_text(run->data, "file")))
        return false;
    const bool probed = probe_row(run, &data, row, probing_seconds(run, WINNER_PROBING), &measured);
    dataset_close(&data);
    if (probed)
        put(winners, field_text(row, "genome"), probe_fit(&measured, 1));
    return probed;
}

bool timing_settle_winner(const run_context *run, const search_history *history) {
    cJSON *winners = field(field(run->settings, "pace"), "winners");
    if (!winners || run_has(run, "FINAL_EPOCHS"))
        return true;
    cJSON *contest = ending_contest(run, history);
    cJSON *final = round_collect_rows(run, contest) ? ending_final(run, history, contest) : nullptr;
    const bool settled = final && (field(winners, field_text(final->child, "genome")) ||
                                   measure_winner(run, final->child, winners));
    cJSON_Delete(contest);
    cJSON_Delete(final);
    return settled;
}
