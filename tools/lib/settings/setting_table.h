/* The one table of settings: name, type, default, limits, help, and what may change on resuming. */
#pragma once

#include <stddef.h>

#include "settings/run_settings.h"

typedef enum {
    TYPE_WHOLE,        /* int: 5000, or 5k, 2M, 1G */
    TYPE_LARGE_WHOLE,  /* double: likewise */
    TYPE_NUMBER,       /* double */
    TYPE_DURATION,     /* double: 90s, 30m or 1h30m, as seconds */
    TYPE_WHOLE_LIST,   /* integer_list */
    TYPE_METHODS,      /* method_list */
    TYPE_CHOICE,       /* an enum, by the row's `choices` */
    TYPE_WORD,         /* text, which is one of the row's `choices` if it has any */
    TYPE_NAME_OR_PATH, /* text; from here on, "auto" is a value like any other */
    TYPE_PATH,         /* text, made absolute */
    TYPE_TEXT,
} setting_type;

/* What a setting may do when a run resumes. Left out, all but placement keep their stored value. */
typedef enum {
    FIXED,
    MAY_RISE,   /* and so extends the run */
    MAY_MOVE,   /* a path; what it holds is compared instead */
    MAY_CHANGE, /* for what is yet to be evaluated */
    PLACEMENT,  /* where the work runs, which changes no result */
} setting_change;

typedef struct {
    const char *name;
    size_t offset; /* of its field in run_settings */
    setting_type type;
    setting_change change;
    const char *fallback; /* nullptr where the default is none, or follows from the rest */
    const char *help;
    double lowest, highest;
    const char *const *choices;
    bool keeps_budget; /* an experiment with another value still counts as run at its BUDGET */
} setting;

/* nullptr past the last. */
const setting *setting_at(int index);

/* Fails where there is no such setting, suggesting one only if its name is near. */
const setting *setting_named(const char *name);

/* By one letter, whatever the case. */
bool setting_is_misspelled_as(const setting *entry, const char *text);

/* The field of `settings` that `entry` describes, as const as `settings` is. */
#define SETTING_FIELD(settings, entry)                                                     \
    (_Generic((settings),                                                                  \
         const run_settings *: (const void *)((const char *)(settings) + (entry)->offset), \
         run_settings *: (void *)((const char *)(settings) + (entry)->offset)))

/* Sets the field from what a user typed. "auto" or nothing leaves it without a value. Fails, naming
 * the setting, on a wrong value. */
[[nodiscard]] bool setting_parse(run_settings *settings, const setting *entry, const char *text);

void setting_clear(run_settings *settings, const setting *entry);
void setting_copy(run_settings *target, const run_settings *source, const setting *entry);
bool setting_is_set(const run_settings *settings, const setting *entry);
bool setting_is_equal(const run_settings *a, const run_settings *b, const setting *entry);

static inline bool setting_is_numeric(const setting *entry) {
    return entry->type <= TYPE_DURATION;
}

static inline bool setting_is_text(const setting *entry) {
    return entry->type >= TYPE_WORD;
}

/* NaN where the setting has no value, or is not numeric. */
double setting_number(const run_settings *settings, const setting *entry);

/* Fails where `value` is past the limits of the numeric setting. */
[[nodiscard]] bool setting_set_number(run_settings *settings, const setting *entry, double value);

/* As a user would type it, as a new string; nullptr where it has no value. */
char *setting_print(const run_settings *settings, const setting *entry);
