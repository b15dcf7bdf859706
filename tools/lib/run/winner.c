#include "run/winner.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "budget/estimate.h"
#include "budget/winner_speed.h"
#include "run/finalists.h"

static const member FIELDS[] = {MEMBER_AS("genome", genome_text, text), {}};

static bool write_json(const genome_text *winner) {
    cJSON *object = cJSON_CreateObject();
    members_to_json(FIELDS, winner, object, ABSENT_AS_NULL);
    const bool written = sealed_write(WINNER_FILE, object);
    cJSON_Delete(object);
    return written;
}

static bool read_json(genome_text *winner) {
    cJSON *object = sealed_read(WINNER_FILE);
    const bool found = object;
    members_from_json(FIELDS, winner, object);
    cJSON_Delete(object);
    return found;
}

static genome_text best_of(const run_context *run, const search_history *history,
                           const standing_list *finalists) {
    const history_row *fittest = history_best(history, &history->all);
    const char *name = fittest ? fittest->canonical : run->setting.genome;
    double best = -INFINITY;
    for (int i = 0; i < finalists->count; i++) {
        const standing *entry = &finalists->entries[i];
        const double mean = by_metric(entry->mean, run->setting.metric == METRIC_BALANCED).value;
        if (mean > best) {
            best = mean;
            name = entry->genome;
        }
    }
    return genome_text_of(name ? name : "");
}

bool winner_choose(const run_context *run, const search_history *history) {
    training_rows list = finalists_rows(run, history);
    const bool collected = training_rows_collect(run, &list);
    standing_list finalists = finalists_standings(run, history, &list, AS_FINALIST);
    const genome_text winner = best_of(run, history, &finalists);
    standings_free(&finalists);
    training_rows_free(&list);
    return collected && write_json(&winner);
}

bool winner_find(const run_context *run, const search_history *history, genome_text *winner) {
    return (file_exists(WINNER_FILE) || winner_choose(run, history)) && read_json(winner);
}

static double seconds_left(const run_context *run, const search_history *history) {
    if (isnan(run->setting.time))
        return NAN;
    training_rows list = finalists_rows(run, history);
    training_spec *specs = allocate(list.count, sizeof *specs);
    for (int i = 0; i < list.count; i++)
        specs[i] = list.rows[i].spec;
    const double finalists = estimate_round_seconds(run, specs, list.count);
    free(specs);
    training_rows_free(&list);
    return budget_total_seconds(run) - history->planned_seconds - finalists;
}

training_rows winner_final_rows(const run_context *run, const search_history *history,
                                const genome_text *winner) {
    training_rows list = {};
    if (run_makes_model(run))
        training_rows_add(&list, AS_FINAL,
                          winner_training(run, winner->text, seconds_left(run, history)));
    return list;
}
