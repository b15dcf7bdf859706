#include "budget/division.h"

#include "base/clock.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/random.h"
#include "budget/estimate.h"
#include "budget/speed.h"
#include "budget/winner_speed.h"
#include "settings/defaults.h"

constexpr int SAMPLES = 16;

/* Of TIME, for measuring lone trainings and candidates' trainings. */
constexpr double LONE_MEASURING_SHARE = 0.015;
constexpr double SEARCH_MEASURING_SHARE = 0.005;

/* For the export, the report and what the estimates miss. */
constexpr double RESERVED_SECONDS = 0.5;
constexpr double RESERVED_SHARE = 0.02;

constexpr double WANTED_TRAININGS = 24;
constexpr double MOST_CANDIDATE_EPOCHS = 20;
constexpr double LEAST_CANDIDATE_IMAGES = 256;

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

/* Adds to `waited` the seconds for which the job stood in a queue, which are no part of TIME. */
static bool measure(run_context *run, const sample *drawn, bool lone, double *waited) {
    /* Spread over the sizes at whatever point time runs out. */
    static const int ORDER[] = {8, 3, 12, 0, 14, 6, 10, 1, 13, 5};
    const char *genomes[COUNT_OF(ORDER)];
    for (int i = 0; i < COUNT_OF(ORDER); i++)
        genomes[i] = drawn->genomes[ORDER[i]].text;
    const double share = lone ? LONE_MEASURING_SHARE : SEARCH_MEASURING_SHARE;
    const speed_job job = {lone, speed_seconds_for(run, share), genomes, COUNT_OF(ORDER)};
    const double asked = clock_seconds();
    speed_result result;
    if (!speed_launch_before_run(run, &job, &result))
        return false;
    if (run->setting.launcher == LAUNCHER_SLURM)
        *waited += fmax(0, clock_seconds() - asked - result.seconds);
    *(lone ? &run->setting.time_budget.lone : &run->setting.time_budget.search) = result.speed;
    return true;
}

static double epochs_within(const run_context *run, const sample *drawn, int index, bool lone,
                            double seconds) {
    const time_budget *budget = &run->setting.time_budget;
    return estimate_epochs_within(run, speed_trial_spec(run, drawn->genomes[index].text, lone),
                                  lone ? &budget->lone : &budget->search, lone, seconds);
}

/* For the search and the finalists. Time is better spent on the final training until that has many
 * epochs, and a small validation split can tell few networks apart. */
static double share_for_choosing(const run_context *run, const sample *drawn) {
    if (!run_makes_model(run))
        return 1;
    const double epochs = epochs_within(run, drawn, SAMPLES / 2, true, run->setting.time);
    const double discernment = fmin(1, sqrt(run->setting.data.validation / 1000.0));
    return fmax(0.1, fmin(0.5, 0.1 * log2(epochs / 2)) * discernment);
}

/* At equal epochs the largest network tends to win, also where TIME could not finish it. */
static bool limit_size(run_context *run, const sample *drawn, double final_seconds) {
    int largest = SAMPLES - 1;
    while (largest > SAMPLES / 4 && run_makes_model(run) &&
           epochs_within(run, drawn, largest, true, final_seconds) < LEAST_FINAL_EPOCHS)
        largest--;
    if (largest < SAMPLES - 1)
        default_number(&run->setting.max_flops, drawn->flops[largest]);
    return run_derive(run);
}

static double candidate_images(const run_context *run) {
    return smaller(run->setting.subset, run->setting.data.training);
}

/* Finalists are for a search that is worth checking: each candidate must get its least images. */
static void choose_finalists(run_context *run, const sample *drawn, double seconds_each) {
    const double images =
        epochs_within(run, drawn, SAMPLES / 2, false, seconds_each) * candidate_images(run);
    default_integer(&run->setting.finalists, images >= LEAST_CANDIDATE_IMAGES ? 3 : 0);
    default_integer(&run->setting.random_networks, 1);
    default_integer(&run->setting.finalist_seeds, 1);
}

static void size_candidates(run_context *run, const sample *drawn, double seconds_each) {
    run_settings *settings = &run->setting;
    const double epochs = epochs_within(run, drawn, SAMPLES / 2, false, seconds_each);
    const double available = candidate_images(run);
    const double images = fmax(LEAST_CANDIDATE_IMAGES, epochs * available);
    default_number(&settings->epochs,
                   fmin(MOST_CANDIDATE_EPOCHS, fmax(1, round(10 * images / available) / 10)));
    if (images / settings->epochs < 0.9 * available)
        default_integer(&settings->subset, (int)fmax(2, round(images / settings->epochs)));
}

static void share_out(run_context *run, const sample *drawn, double choosing) {
    time_budget *budget = &run->setting.time_budget;
    const double trainings = fmin(run->setting.trainings, WANTED_TRAININGS);
    const double side_by_side = smaller(budget->workers, run->setting.flock * run->method_count);
    const double training_seconds = side_by_side * choosing * budget_total_seconds(run);
    choose_finalists(run, drawn, training_seconds / trainings);
    const double all_trainings =
        trainings + run_finalist_trainings(run) * run_finalist_factor(run, trainings);
    budget->search_share = choosing * trainings / all_trainings;
    size_candidates(run, drawn, training_seconds / all_trainings);
}

bool budget_divide_time(run_context *run, int workers, double started) {
    run_settings *settings = &run->setting;
    time_budget *budget = &settings->time_budget;
    budget->workers = workers;
    const shape image = settings->data.image;
    const int side = smaller(image.height, image.width);
    /* The space of blocks chooses the input's size itself. */
    if (run->space.kind != SPACE_BLOCKS && side >= 32 && side >> settings->nodes.count >= 2)
        default_integer(&settings->image_size, (int)larger(image.height, image.width) / 2);
    double waited = 0;
    sample drawn = draw_sample(run);
    if (!measure(run, &drawn, true, &waited))
        return false;
    const double choosing = share_for_choosing(run, &drawn);
    if (!limit_size(run, &drawn, (1 - choosing) * settings->time))
        return false;
    drawn = draw_sample(run);
    if (!measure(run, &drawn, false, &waited))
        return false;

    const double for_winner =
        budget->lone.start_seconds + speed_seconds_for(run, WINNER_MEASURING_SHARE);
    const double reserved = clock_seconds() - started - waited + for_winner + RESERVED_SECONDS +
                            RESERVED_SHARE * settings->time;
    budget->reserved_seconds = round(reserved * 10) / 10;
    share_out(run, &drawn, choosing);
    return true;
}
