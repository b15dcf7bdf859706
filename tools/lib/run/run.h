/* A run as each tool sees it: its settings, and the space and methods that follow from them. */
#pragma once

#include "search/search.h"
#include "search/table.h"
#include "settings/fields.h"

enum { MAX_METHODS = 16 };

typedef struct {
    cJSON *settings;
    const cJSON *data; /* the settings' description of the data or table */
    network_frame frame;

    /* Only in a search. */
    search_space space;
    fitness_table table; /* with TABLE */
    search_settings searches[MAX_METHODS];
    int method_count;
} run_context;

/* Takes over `settings`. Fails where they make no space or a method cannot work with them. The
 * run must not be moved afterwards. */
bool run_from_settings(run_context *run, cJSON *settings);

/* Likewise but without the space, so that it needs no file outside the run. */
void run_to_view(run_context *run, cJSON *settings);

/* The run in the current folder. */
bool run_open(run_context *run);

/* Likewise, and fails unless it is a search. */
bool run_open_search(run_context *run);

/* The one of the run's searches that is `method`, before iteration 0. */
bool run_start_search(const run_context *run, int method, search_state *search);

/* At the data's full size, of a genome that is known to be of the run. */
network_size run_network_size(const run_context *run, const char *text);

/* Of a training in a search, or of a lone one; 0 is every core of the machine that runs it. */
static inline int run_threads(const cJSON *settings, bool lone) {
    return field_is_set(settings, "THREADS") ? field_integer(settings, "THREADS") : !lone;
}

static inline double run_number(const run_context *run, const char *name) {
    return field_number(run->settings, name);
}

static inline int run_integer(const run_context *run, const char *name) {
    return field_integer(run->settings, name);
}

static inline const char *run_text(const run_context *run, const char *name) {
    return field_text(run->settings, name);
}

static inline bool run_has(const run_context *run, const char *name) {
    return field_is_set(run->settings, name);
}

static inline bool run_is_search(const run_context *run) {
    return field_is(run->settings, "goal", "search");
}

/* Whether fitness comes from our trainer, and not from a table or a user's command. */
static inline bool run_trains(const run_context *run) {
    return !run_has(run, "TABLE") && !run_has(run, "EVALUATE");
}

static inline bool run_makes_model(const run_context *run) {
    return field_is(run->settings, "goal", "train") ||
           (run_is_search(run) && run_trains(run) && run_number(run, "FINAL_EPOCHS") != 0);
}
