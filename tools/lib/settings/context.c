#include "settings/context.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "settings/layout.h"

/* For networks that only a user's command sees. */
constexpr shape DEFAULT_IMAGE = {32, 32, 3};
constexpr int DEFAULT_CLASSES = 10;

/* Left to themselves, the finalists cost about this share of the search. */
constexpr double FINALISTS_SHARE = 0.25;

network_frame settings_frame(const run_settings *settings) {
    network_frame frame = {DEFAULT_IMAGE, DEFAULT_CLASSES, .dense = value_or(settings->dense, 0)};
    if (settings->data.classes) {
        frame.input = settings->data.image;
        frame.classes = settings->data.classes;
    }
    memcpy(frame.widths, settings->widths.values, sizeof frame.widths);
    return frame;
}

static digest table_fingerprint(const fitness_table *table) {
    const genome last = genome_of_rank(&table->space, table->count - 1);
    const genome_text text = genome_print(&table->space, &last);
    const digest parts[] = {
        digest_of(text.text, strlen(text.text)),
        digest_of(table->accuracies, table->count * sizeof *table->accuracies),
        digest_of(table->sizes, table->sizes ? table->count * sizeof *table->sizes : 0)};
    return digest_of(parts, sizeof parts);
}

static bool open_table(run_context *run) {
    run_settings *settings = &run->setting;
    if (!table_read(settings->table, &run->table))
        return false;
    run->space = run->table.space;
    return settings_note_source(settings, "TABLE", settings->table, table_fingerprint(&run->table));
}

static bool build_space(run_context *run) {
    const run_settings *settings = &run->setting;
    if (settings->table)
        return open_table(run);
    if (settings->genes.count)
        return space_of_choices(&run->space, settings->genes.values, settings->genes.count);
    const space_kind kind = settings->space ? space_named(settings->space) : SPACE_PAPER;
    return space_of_networks(&run->space, kind, settings->nodes.values, settings->nodes.count,
                             &run->frame);
}

static double number_or_zero(double number) {
    return isnan(number) ? 0 : number;
}

static int64_t tighter_limit(double given, int64_t for_memory) {
    return (int64_t)number_or_zero(fmin(given, for_memory ? (double)for_memory : NAN));
}

static bool limit_space(run_context *run) {
    const run_settings *settings = &run->setting;
    const network_size limit = {
        tighter_limit(settings->max_parameters, settings->memory_limit.parameters),
        tighter_limit(settings->max_flops, settings->memory_limit.flops)};
    return !(limit.parameters || limit.flops) || space_limit(&run->space, limit);
}

void run_derive_to_view(run_context *run) {
    const run_settings *settings = &run->setting;
    run->frame = settings_frame(settings);
    run->method_count = run_is_search(run) ? settings->methods.count : 0;
    for (int m = 0; m < run->method_count; m++)
        run->searches[m] =
            (search_settings){.space = &run->space,
                              .method = settings->methods.values[m],
                              .seed = (uint64_t)settings->seed,
                              .flock = settings->flock,
                              .pareto = settings->objective == OBJECTIVE_PARETO,
                              .mutation_rate = number_or_zero(settings->mutation_rate),
                              .crossover_rate = number_or_zero(settings->crossover_rate)};
}

bool run_derive(run_context *run) {
    run_derive_to_view(run);
    return !run_is_search(run) || (build_space(run) && limit_space(run));
}

bool run_open(run_context *run) {
    *run = (run_context){0};
    return settings_read(SETTINGS_FILE, &run->setting) && run_derive(run);
}

bool run_open_search(run_context *run) {
    return run_open(run) && (run_is_search(run) || fail("this run is not a search"));
}

bool run_start_search(const run_context *run, int method, search_state *search) {
    const int count = smaller(run->setting.start_count, run->searches[method].flock);
    genome *starts = allocate(count, sizeof *starts);
    bool valid = true;
    for (int i = 0; valid && i < count; i++)
        valid = genome_parse(&run->space, run->setting.start[i].text, &starts[i]) ||
                fail("FROM searched another space: %s", failure());
    valid = valid && search_start(search, &run->searches[method], starts, count);
    free(starts);
    return valid;
}

network_size run_network_size(const run_context *run, const char *text) {
    genome genes;
    if (run_is_search(run) && genome_parse(&run->space, text, &genes))
        return genome_size(&run->space, &genes);
    network_plan plan;
    if (plan_of_genome(text, &run->frame, &plan))
        return (network_size){plan_parameters(&plan), plan_flops(&plan)};
    return (network_size){0};
}

static int full_side(const run_context *run) {
    return (int)larger(run->frame.input.height, run->frame.input.width);
}

training_spec run_candidate_spec(const run_context *run, const char *genome_name) {
    const run_settings *settings = &run->setting;
    return (training_spec){.genome = genome_text_of(genome_name),
                           .seed = settings->seed,
                           .epochs = settings->epochs,
                           .images = smaller(settings->subset, settings->data.training),
                           .image_size = smaller(settings->image_size, full_side(run))};
}

training_spec run_final_spec(const run_context *run, const char *genome_name) {
    const run_settings *settings = &run->setting;
    const int images =
        settings->data.training + settings->data.validation - settings->data.held_out;
    const bool search = run_is_search(run);
    return (training_spec){.genome = genome_text_of(genome_name),
                           .seed = settings->seed,
                           .epochs = search ? settings->final_epochs : settings->epochs,
                           .images = search ? images : smaller(settings->subset, images),
                           .image_size = full_side(run)};
}

static shape shrunk(shape image, int side) {
    const double factor = side / fmax(image.height, image.width);
    return (shape){(int)lround(image.height * factor), (int)lround(image.width * factor),
                   image.channels};
}

bool run_plan_training(const run_context *run, const training_spec *spec, training *wanted) {
    *wanted = (training){.images = {0, spec->images},
                         .epochs = spec->epochs,
                         .batch = value_or(run->setting.batch, 0),
                         .seed = (uint64_t)spec->seed};
    network_frame frame = run->frame;
    frame.input = shrunk(frame.input, spec->image_size);
    return plan_of_genome(spec->genome.text, &frame, &wanted->plan);
}

int run_finalist_trainings(const run_context *run) {
    const run_settings *settings = &run->setting;
    if (!run_is_search(run) || !run_makes_model(run) || !value_or(settings->finalists, 0))
        return 0;
    return (settings->finalists + value_or(settings->random_networks, 0)) *
           value_or(settings->finalist_seeds, 1);
}

double run_finalist_factor(const run_context *run, double trainings) {
    if (!isnan(run->setting.finalist_factor))
        return run->setting.finalist_factor;
    const double affordable = floor(FINALISTS_SHARE * trainings / run_finalist_trainings(run));
    return fmin(MOST_FINALIST_FACTOR, fmax(LEAST_FINALIST_FACTOR, affordable));
}

int run_thread_count(const run_context *run, bool lone) {
    return value_or(run->setting.threads, lone ? 0 : 1);
}

bool run_is_search(const run_context *run) {
    return run->setting.goal == GOAL_SEARCH;
}

bool run_trains(const run_context *run) {
    return !run->setting.table && !run->setting.evaluate;
}

bool run_makes_model(const run_context *run) {
    return run->setting.goal == GOAL_TRAIN ||
           (run_is_search(run) && run_trains(run) && run->setting.final_epochs != 0);
}
