#include "run/history.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "budget/pace.h"
#include "settings/layout.h"

/* The weight of the last iteration in `new_share`. */
static const double RECENCY = 0.3;

typedef struct {
    const char *canonical;
    const cJSON *row;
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

const cJSON *history_find(const search_history *history, const char *canonical) {
    const known_network *network = find(history, canonical);
    return network ? network->row : nullptr;
}

static void count(search_totals *totals, const cJSON *row, bool is_new) {
    totals->evaluations++;
    if (!is_new)
        return;
    totals->trainings++;
    totals->seconds += field_number(row, "seconds");
    if (row_fitness(row) > row_fitness(totals->best))
        totals->best = row;
}

static known_network *add_network(search_history *history, const cJSON *row) {
    known_network *network = allocate(1, sizeof *network);
    *network = (known_network){field_text(row, "canonical"), row, 0};
    if (!tsearch(network, &history->index, by_canonical))
        die("out of memory");
    const int known = history->all.trainings;
    if ((known & (known - 1)) == 0)
        history->networks = reallocate(history->networks, 2 * (size_t)known, sizeof(cJSON *));
    history->networks[known] = row;
    history->failures += field_is_set(row, "failure");
    return network;
}

static int method_of(const run_context *run, const cJSON *row) {
    int method = run->method_count - 1;
    while (method > 0 && !field_is(row, "method", method_name(run->searches[method].method)))
        method--;
    return method;
}

static void add_row(search_history *history, const run_context *run, cJSON *row) {
    cJSON_AddItemToArray(history->rows, row);
    known_network *network = find(history, field_text(row, "canonical"));
    const bool new_to_run = !network;
    if (new_to_run)
        network = add_network(history, row);
    count(&history->all, row, new_to_run);

    const int method = method_of(run, row);
    const bool new_to_method = !(network->methods >> method & 1);
    network->methods |= 1u << method;
    count(&history->of_method[method], row, new_to_method);
    put_number(row, "new", new_to_method);
    put_number(row, "iteration", history->iterations);
    const cJSON *memory = history_find(history, field_text(row, "memory_canonical"));
    put_number(row, "memory_per_output", field_number(memory, "per_output"));
}

search_history history_begin(void) {
    return (search_history){.rows = cJSON_CreateArray(), .new_share = 1};
}

bool history_extend(search_history *history, const run_context *run) {
    cJSON *record = sealed_read(path_of(RECORD_FILE, history->iterations).text);
    if (!record)
        return false;
    const search_totals before = history->all;
    cJSON *rows = field(record, "rows");
    history->latest_rows = rows->child;
    while (rows->child)
        add_row(history, run, cJSON_DetachItemViaPointer(rows, rows->child));

    const int met = history->all.trainings - before.trainings;
    history->latest_trainings = met;
    history->idle_iterations = met ? 0 : history->idle_iterations + 1;
    history->new_share += RECENCY * ((double)met / (history->all.evaluations - before.evaluations) -
                                     history->new_share);
    history->wall_seconds += field_number(record, "wall_seconds");
    if (run_has(run, "TIME"))
        history->planned_seconds +=
            pace_of_candidates(run, history->networks + before.trainings, met);
    history->cut = cJSON_IsTrue(field(record, "cut"));
    history->iterations++;
    cJSON_Delete(record);
    return true;
}

search_history history_read(const run_context *run) {
    search_history history = history_begin();
    while (run_is_search(run) && history_extend(&history, run))
        continue;
    return history;
}

void history_free(search_history *history) {
    tdestroy(history->index, free);
    cJSON_Delete(history->rows);
    free(history->networks);
    *history = (search_history){0};
}

bool history_write(const search_history *history, const char *path) {
    return rows_write(path, history->rows,
                      NAMES("method", "iteration", "crow", "genome", "canonical", "fitness",
                            "memory", "memory_fitness", "per_output", "memory_per_output",
                            "parameters", "flops", "new", "target", "aware", "distance", "range",
                            "flight_length", "failure"));
}
