/* The settings as a tree, for the code that has not moved to `run->setting`. */
#pragma once

#include "base/error.h"
#include "settings/context.h"
#include "settings/fields.h"

void run_to_view(run_context *run, cJSON *settings);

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
