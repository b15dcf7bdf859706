#include "run/finalists.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

static int seeds_of(const run_context *run) {
    return value_or(run->setting.finalist_seeds, 1);
}

/* A longer training takes more images before it takes more epochs. */
static void enter(training_rows *list, const run_context *run, training_role role,
                  const char *canonical, double factor) {
    training_spec spec = run_candidate_spec(run, canonical);
    const double wanted = round(spec.images * factor);
    spec.images = (int)fmin(wanted, run->setting.data.training);
    spec.epochs = round(1e3 * spec.epochs * wanted / spec.images) / 1e3;
    for (int k = 0; k < seeds_of(run); k++) {
        spec.seed++;
        training_rows_add(list, role, spec);
    }
}

static int fittest_first(const void *left, const void *right) {
    const history_row *a = *(const history_row *const *)left;
    const history_row *b = *(const history_row *const *)right;
    if (row_fitness(a) != row_fitness(b))
        return row_fitness(a) > row_fitness(b) ? -1 : 1;
    if (a->parameters != b->parameters)
        return a->parameters < b->parameters ? -1 : 1;
    return strcmp(a->canonical, b->canonical);
}

static void enter_fittest(training_rows *list, const run_context *run,
                          const search_history *history, double factor) {
    const int count = history->all.trainings;
    const history_row **ranked = allocate(count, sizeof(history_row *));
    for (int i = 0; i < count; i++)
        ranked[i] = history_network(history, i);
    qsort(ranked, count, sizeof(history_row *), fittest_first);
    for (int i = 0; i < count - history->failures && i < run->setting.finalists; i++)
        enter(list, run, AS_FINALIST, ranked[i]->canonical, factor);
    free(ranked);
}

static void enter_random(training_rows *list, const run_context *run, double factor) {
    for (int i = 0; i < value_or(run->setting.random_networks, 0); i++) {
        gsl_rng *rng = random_stream(run->searches[0].seed, "random network", i, 0);
        const genome drawn = genome_random(&run->space, rng);
        const genome canonical = genome_canonical(&run->space, &drawn);
        enter(list, run, AS_RANDOM, genome_print(&run->space, &canonical).text, factor);
        gsl_rng_free(rng);
    }
}

training_rows finalists_rows(const run_context *run, const search_history *history) {
    training_rows list = {};
    for (int i = 0; i < run->setting.listed_count; i++)
        training_rows_add(&list, AS_LISTED, run->setting.listed[i]);
    if (run_finalist_trainings(run)) {
        const double factor = run_finalist_factor(run, history->all.trainings);
        enter_fittest(&list, run, history, factor);
        enter_random(&list, run, factor);
    }
    return list;
}

static standing standing_of(const run_context *run, const search_history *history,
                            const training_row *rows) {
    const char *canonical = rows->spec.genome.text;
    const history_row *candidate = history_find(history, canonical);
    standing entry = {.genome = text_copy(canonical),
                      .parameters = (double)run_network_size(run, canonical).parameters,
                      .fitness = candidate ? candidate->fitness : NAN,
                      .mean = {NOT_MEASURED, NOT_MEASURED},
                      .seeds = seeds_of(run)};
    double top1 = 0, balanced = 0;
    for (int k = 0; k < entry.seeds; k++) {
        top1 += entry.top1[k] = rows[k].outcome.accuracy;
        balanced += entry.balanced[k] = rows[k].outcome.balanced_accuracy;
    }
    entry.mean.top1.value = top1 / entry.seeds;
    entry.mean.balanced.value = balanced / entry.seeds;
    return entry;
}

standing_list finalists_standings(const run_context *run, const search_history *history,
                                  const training_rows *list, training_role role) {
    standing_list standings = {allocate(list->count / seeds_of(run), sizeof(standing)), 0};
    for (int i = 0; i < list->count; i += seeds_of(run))
        if (list->rows[i].role == role)
            standings.entries[standings.count++] = standing_of(run, history, &list->rows[i]);
    return standings;
}

/* Both the validation split and the seeds are samples. The seeds' variance is pooled over all the
 * networks, since each has too few, and enters Wilson's interval as fewer trials. */
void finalists_add_intervals(standing_list *finalists, standing_list *random, bool balanced,
                             double trials) {
    standing_list *const lists[] = {finalists, random};
    double seed_variance = 0;
    for (int l = 0, scored = 0; l < COUNT_OF(lists); l++)
        for (int i = 0; i < lists[l]->count; i++) {
            const standing *entry = &lists[l]->entries[i];
            const description seeds =
                stats_describe(balanced ? entry->balanced : entry->top1, entry->seeds);
            if (isfinite(seeds.mean))
                seed_variance += (pow(seeds.deviation, 2) - seed_variance) / ++scored;
        }
    for (int l = 0; l < COUNT_OF(lists); l++)
        for (int i = 0; i < lists[l]->count; i++) {
            standing *entry = &lists[l]->entries[i];
            measured_share *mean = balanced ? &entry->mean.balanced : &entry->mean.top1;
            const double spread = fmax(mean->value * (1 - mean->value), 1 / trials);
            const double variance = spread / trials + seed_variance / entry->seeds;
            if (isfinite(mean->value))
                mean->range =
                    stats_binomial_interval(mean->value, fmax(1, round(spread / variance)));
        }
}
