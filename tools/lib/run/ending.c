#include "run/ending.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "budget/pace.h"
#include "job/job.h"
#include "stats/describe.h"

/* Left to itself, the contest costs about a quarter of the search, within these factors. */
static const double CONTEST_SHARE = 0.25, LEAST_FACTOR = 2, MOST_FACTOR = 8;

static int contest_size(const run_context *run) {
    if (!run_is_search(run) || !run_makes_model(run) || !run_integer(run, "FINALISTS"))
        return 0;
    return (run_integer(run, "FINALISTS") + run_integer(run, "RANDOM_NETWORKS")) *
           run_integer(run, "FINALIST_SEEDS");
}

static double length_factor(const run_context *run, double trainings) {
    if (run_has(run, "FINALIST_FACTOR"))
        return run_number(run, "FINALIST_FACTOR");
    return fmin(MOST_FACTOR,
                fmax(LEAST_FACTOR, floor(CONTEST_SHARE * trainings / contest_size(run))));
}

double ending_contest_work(const run_context *run, double trainings) {
    return contest_size(run) ? contest_size(run) * length_factor(run, trainings) : 0;
}

/* A longer training takes more images before it takes more epochs. */
static void enter(cJSON *rows, const run_context *run, const char *role, const char *canonical,
                  double factor) {
    for (int k = 1; k <= run_integer(run, "FINALIST_SEEDS"); k++) {
        cJSON *row = row_for(run, role, canonical);
        const double wanted = round(field_number(row, "images") * factor);
        const double images = fmin(wanted, field_number(run->data, "training"));
        put_number(row, "epochs", round(1e3 * field_number(row, "epochs") * wanted / images) / 1e3);
        put_number(row, "images", images);
        put_number(row, "seed", field_number(row, "seed") + k);
        cJSON_AddItemToArray(rows, row);
    }
}

static int fittest_first(const void *left, const void *right) {
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    if (row_fitness(a) != row_fitness(b))
        return row_fitness(a) > row_fitness(b) ? -1 : 1;
    if (field_number(a, "parameters") != field_number(b, "parameters"))
        return field_number(a, "parameters") < field_number(b, "parameters") ? -1 : 1;
    return strcmp(field_text(a, "canonical"), field_text(b, "canonical"));
}

static void enter_finalists(cJSON *rows, const run_context *run, const search_history *history,
                            double factor) {
    const int count = history->all.trainings;
    const cJSON **ranked = allocate(count, sizeof(cJSON *));
    memcpy(ranked, history->networks, count * sizeof(cJSON *));
    qsort(ranked, count, sizeof(cJSON *), fittest_first);
    for (int i = 0; i < count - history->failures && i < run_integer(run, "FINALISTS"); i++)
        enter(rows, run, "finalist", field_text(ranked[i], "canonical"), factor);
    free(ranked);
}

cJSON *ending_contest(const run_context *run, const search_history *history) {
    if (run_has(run, "list"))
        return cJSON_Duplicate(field(run->settings, "list"), true);
    cJSON *rows = cJSON_CreateArray();
    if (!contest_size(run))
        return rows;
    const double factor = length_factor(run, history->all.trainings);
    enter_finalists(rows, run, history, factor);
    for (int i = 0; i < run_integer(run, "RANDOM_NETWORKS"); i++) {
        gsl_rng *rng = random_stream(run->searches[0].seed, "random network", i, 0);
        const genome drawn = genome_random(&run->space, rng);
        const genome canonical = genome_canonical(&run->space, &drawn);
        enter(rows, run, "random", genome_print(&run->space, &canonical).text, factor);
        gsl_rng_free(rng);
    }
    return rows;
}

/* Both the validation split and the seeds are samples. The seeds' variance is pooled over all the
 * networks, since each has too few, and enters Wilson's interval as fewer trials. */
static void put_intervals(cJSON *standings, const run_context *run, double seed_variance) {
    for (cJSON *entry = standings->child; entry; entry = entry->next) {
        const double accuracy = field_number(entry, "accuracy");
        if (!isfinite(accuracy))
            continue;
        const double images = field_number(run->data, "validation");
        const double spread = fmax(accuracy * (1 - accuracy), 1 / images);
        const double variance = spread / images + seed_variance / run_number(run, "FINALIST_SEEDS");
        put_interval(entry, "interval",
                     stats_binomial_interval(accuracy, (int)fmax(1, round(spread / variance))));
    }
}

cJSON *ending_standings(const run_context *run, const search_history *history, const cJSON *contest,
                        const char *role) {
    cJSON *standings = cJSON_CreateArray();
    const int seeds = run_integer(run, "FINALIST_SEEDS");
    double variance = 0;
    int scored = 0;
    for (const cJSON *row = run_is_search(run) ? contest->child : nullptr; row;) {
        const cJSON *first = row;
        double accuracies[MAX_FINALIST_SEEDS], sum = 0;
        for (int k = 0; k < seeds && row; k++, row = row->next)
            sum += accuracies[k] = field_number(row, "accuracy");
        if (isfinite(sum))
            variance += (pow(stats_describe(accuracies, seeds).deviation, 2) - variance) / ++scored;
        if (!field_is(first, "role", role))
            continue;
        cJSON *entry = append_object(standings);
        const char *canonical = field_text(first, "genome");
        put_text(entry, "genome", canonical);
        put_number(entry, "parameters", (double)run_network_size(run, canonical).parameters);
        put_number(entry, "fitness", field_number(history_find(history, canonical), "fitness"));
        put_number(entry, "accuracy", sum / seeds);
        put(entry, "accuracies", cJSON_CreateDoubleArray(accuracies, seeds));
    }
    put_intervals(standings, run, variance);
    return standings;
}

const cJSON *ending_best_finalist(const cJSON *standings) {
    const cJSON *best = nullptr;
    for (const cJSON *entry = standings->child; entry; entry = entry->next)
        if (field_number(entry, "accuracy") > (best ? field_number(best, "accuracy") : -1))
            best = entry;
    return best;
}

const char *ending_winner(const run_context *run, const search_history *history,
                          const cJSON *standings) {
    const cJSON *finalist = ending_best_finalist(standings);
    if (finalist)
        return field_text(finalist, "genome");
    return history->all.best ? field_text(history->all.best, "canonical") : run_text(run, "GENOME");
}

cJSON *ending_final_row(const run_context *run, const char *genome_name, double seconds) {
    cJSON *row = row_for(run, "final", genome_name);
    const double images =
        field_number(run->data, "training") + field_number(run->data, "validation");
    /* However little time is left, the model never learns from less than a finalist would. */
    const double least =
        LEAST_FACTOR * field_number(row, "epochs") * field_number(row, "images") / images;
    put_number(row, "image_size", fmax(run->frame.input.height, run->frame.input.width));
    put_number(row, "images",
               run_is_search(run) ? images : fmin(images, run_number(run, "SUBSET")));
    if (run_is_search(run) && run_has(run, "FINAL_EPOCHS"))
        put_number(row, "epochs", run_number(run, "FINAL_EPOCHS"));
    else if (run_is_search(run))
        put_number(row, "epochs",
                   fmax(ceil(100 * least) / 100, pace_epochs_within(run, row, seconds)));
    return row;
}

cJSON *ending_final(const run_context *run, const search_history *history, const cJSON *contest) {
    cJSON *rows = cJSON_CreateArray();
    if (!run_makes_model(run))
        return rows;
    cJSON *standings = ending_standings(run, history, contest, "finalist");
    const double left = run_has(run, "TIME") ? pace_total_seconds(run) - history->planned_seconds -
                                                   pace_of_round(run, contest)
                                             : NAN;
    cJSON_AddItemToArray(rows, ending_final_row(run, ending_winner(run, history, standings), left));
    cJSON_Delete(standings);
    return rows;
}
