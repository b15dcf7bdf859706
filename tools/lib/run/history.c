#include "run/history.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "budget/estimate.h"
#include "settings/layout.h"

/* The weight of the last iteration in `new_share`. */
constexpr double RECENCY = 0.3;

typedef struct {
    const char *canonical;
    int row;
    unsigned methods; /* a bit for each that has met it */
} known_network;

static int by_canonical(const void *left, const void *right) {
    return strcmp(((const known_network *)left)->canonical,
                  ((const known_network *)right)->canonical);
}

static known_network *find(const search_history *history, const char *canonical) {
    known_network **found =
        tfind(&(known_network){.canonical = canonical}, &history->index, by_canonical);
    return found ? *found : nullptr;
}

const history_row *history_find(const search_history *history, const char *canonical) {
    const known_network *network = canonical ? find(history, canonical) : nullptr;
    return network ? &history->moves.rows[network->row] : nullptr;
}

static void count(const search_history *history, search_totals *totals, int index, bool is_new) {
    const history_row *row = &history->moves.rows[index];
    totals->evaluations++;
    if (!is_new)
        return;
    totals->trainings++;
    totals->seconds += row->cost.seconds;
    if (row_fitness(row) > row_fitness(history_best(history, totals)))
        totals->best = index;
}

static known_network *add_network(search_history *history, int index) {
    const history_row *row = &history->moves.rows[index];
    known_network *network = allocate(1, sizeof *network);
    *network = (known_network){row->canonical, index, 0};
    if (!tsearch(network, &history->index, by_canonical))
        die("out of memory");
    const int known = history->all.trainings;
    history->networks = with_room_for_one_more(history->networks, known, sizeof(int));
    history->networks[known] = index;
    history->failures += *row->outcome.failure != '\0';
    return network;
}

static int method_of(const run_context *run, const history_row *row) {
    int method = run->method_count - 1;
    while (method > 0 && strcmp(row->method, method_name(run->searches[method].method)) != 0)
        method--;
    return method;
}

/* Takes over the texts of `recorded`. */
static void add_row(search_history *history, const run_context *run, const history_row *recorded) {
    const int index = history->moves.count;
    history_row *row = history_rows_add(&history->moves);
    *row = *recorded;
    known_network *network = find(history, row->canonical);
    const bool new_to_run = !network;
    if (new_to_run)
        network = add_network(history, index);
    count(history, &history->all, index, new_to_run);

    const int method = method_of(run, row);
    row->is_new = !(network->methods >> method & 1);
    network->methods |= 1u << method;
    count(history, &history->of_method[method], index, row->is_new);
    row->iteration = history->iterations;
    const history_row *memory = history_find(history, row->memory_canonical);
    row->memory_per_output = memory ? memory->outcome.per_output : NAN;
}

static double planned_seconds_since(const search_history *history, const run_context *run,
                                    int first_network) {
    const int met = history->all.trainings - first_network;
    training_spec *specs = allocate(met, sizeof *specs);
    for (int i = 0; i < met; i++)
        specs[i] = run_candidate_spec(run, history_network(history, first_network + i)->canonical);
    const double seconds = estimate_iteration_seconds(run, specs, met);
    free(specs);
    return seconds;
}

bool history_extend(search_history *history, const run_context *run) {
    iteration_record record;
    if (!iteration_record_read_json(path_of(RECORD_FILE, history->iterations).text, &record))
        return false;
    const int known = history->all.trainings;
    history->latest_first_row = history->moves.count;
    for (int i = 0; i < record.moves.count; i++)
        add_row(history, run, &record.moves.rows[i]);
    free(record.moves.rows);

    const int met = history->all.trainings - known;
    history->latest_trainings = met;
    history->idle_iterations = met ? 0 : history->idle_iterations + 1;
    history->new_share += RECENCY * ((double)met / record.moves.count - history->new_share);
    history->wall_seconds += record.wall_seconds;
    if (!isnan(run->setting.time))
        history->planned_seconds += planned_seconds_since(history, run, known);
    history->cut = record.cut;
    history->iterations++;
    return true;
}

search_history history_read(const run_context *run) {
    search_history history = {.all.best = -1, .new_share = 1};
    for (int m = 0; m < MAX_METHODS; m++)
        history.of_method[m].best = -1;
    while (run_is_search(run) && history_extend(&history, run))
        continue;
    return history;
}

void history_free(search_history *history) {
    tdestroy(history->index, free);
    history_rows_free(&history->moves);
    free(history->networks);
    *history = (search_history){};
}
