#include "budget/memory_fit.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/random.h"
#include "settings/defaults.h"

constexpr int SAMPLES = 256;
constexpr int MOST_TIGHTENINGS = 16;

/* The winner may be larger than any network of the sample. */
constexpr double USABLE_SHARE = 0.85;

static genome_text draw_genome(const run_context *run, int index) {
    gsl_rng *rng = random_stream(run->searches[0].seed, "sample", index, 0);
    const genome genes = genome_random(&run->space, rng);
    gsl_rng_free(rng);
    return genome_print(&run->space, &genes);
}

/* A longer training takes larger batches, so open epochs count as the most. */
static double bytes_of(const run_context *run, training_spec spec) {
    default_number(&spec.epochs, MAX_EPOCHS);
    training wanted;
    return run_plan_training(run, &spec, &wanted) ? (double)training_bytes(&wanted) : 0;
}

typedef struct {
    network_size sizes[SAMPLES];
    double bytes[SAMPLES]; /* of the final training */
    double least_bytes;
    int fitting;
} memory_sample;

static memory_sample draw_sample(const run_context *run, double room) {
    memory_sample drawn = {.least_bytes = INFINITY};
    for (int i = 0; i < SAMPLES; i++) {
        const genome_text name = draw_genome(run, i);
        drawn.sizes[i] = run_network_size(run, name.text);
        drawn.bytes[i] = bytes_of(run, run_final_spec(run, name.text));
        drawn.least_bytes = fmin(drawn.least_bytes, drawn.bytes[i]);
        drawn.fitting += drawn.bytes[i] <= room;
    }
    return drawn;
}

/* Lowers the FLOPs of `limit` until no network within it is too large. Returns how many remain. */
static int shut_out_by_flops(network_size *limit, const memory_sample *drawn, double room) {
    for (int i = 0; i < SAMPLES; i++)
        if (drawn->bytes[i] > room && size_within(drawn->sizes[i], *limit))
            limit->flops = drawn->sizes[i].flops - 1;
    int kept = 0;
    for (int i = 0; i < SAMPLES; i++)
        kept += size_within(drawn->sizes[i], *limit);
    return kept;
}

/* Weights take memory by the parameters, and feature maps roughly by the FLOPs. This finds the pair
 * of limits that keeps the most networks of the sample, and is false if none keeps any. */
static bool tighten(network_size *limit, const memory_sample *drawn, double room) {
    const network_size before = *limit;
    int most_kept = 0;
    for (int i = -1; i < SAMPLES; i++) {
        network_size tried = {i < 0 ? before.parameters : drawn->sizes[i].parameters, before.flops};
        const int kept = shut_out_by_flops(&tried, drawn, room);
        if (kept > most_kept) {
            most_kept = kept;
            *limit = tried;
        }
    }
    return most_kept;
}

static bool refuse(double needed, double offered) {
    return fail("the model's training needs about %.2f GB of memory, and there are %.2f; choose a "
                "smaller PHOTO_SIZE, DENSE, WIDTHS or BATCH",
                needed / 1e9, offered / 1e9);
}

static bool fit_space(run_context *run, double offered) {
    const double room = USABLE_SHARE * offered;
    network_size *limit = &run->setting.memory_limit;
    memory_sample drawn = draw_sample(run, room);
    if (drawn.fitting == SAMPLES)
        return true;
    for (int i = 0; i < MOST_TIGHTENINGS && drawn.fitting < SAMPLES; i++) {
        if (!tighten(limit, &drawn, room) || !run_derive(run))
            return refuse(drawn.least_bytes / USABLE_SHARE, offered);
        drawn = draw_sample(run, room);
    }
    const char *start = "so that the model's training fits in memory, no network has more than";
    if (limit->parameters)
        notice("%s %" PRId64 " parameters", start, limit->parameters);
    if (limit->flops)
        notice("%s %" PRId64 " FLOPs", start, limit->flops);
    return true;
}

bool memory_fit_model(run_context *run) {
    const run_settings *settings = &run->setting;
    if (!run_makes_model(run) || settings->backend == BACKEND_CUDA ||
        settings->launcher == LAUNCHER_SLURM)
        return true;
    const double offered = machine_memory();
    if (run_is_search(run))
        return fit_space(run, offered);
    const double needed = bytes_of(run, run_final_spec(run, settings->genome));
    return needed <= offered || refuse(needed, offered);
}

/* The finalists train for the longest, and so on the largest batches. */
static training_spec longest_of_search(const run_context *run, int index) {
    training_spec spec = run_candidate_spec(run, draw_genome(run, index).text);
    if (run_finalist_trainings(run))
        spec.epochs *= run_finalist_factor(run, INFINITY);
    return spec;
}

int memory_fit_workers(const run_context *run, int wanted) {
    const bool search = run_is_search(run);
    const int count = search ? SAMPLES : run->setting.listed_count;
    const double offered = machine_memory();
    double largest = 1;
    for (int i = 0; i < count; i++) {
        const training_spec spec = search ? longest_of_search(run, i) : run->setting.listed[i];
        largest = fmax(largest, fmin(offered, bytes_of(run, spec)));
    }
    return (int)fmax(1, fmin(wanted, machine_free_memory() / largest));
}
