/* The one table of settings: name, type, default, limits, help, and what may change on resuming. */
#pragma once

#include "base/json.h"

typedef enum {
    TYPE_WHOLE, /* 5000, or 5k, 2M, 1G */
    TYPE_NUMBER,
    TYPE_DURATION, /* 90s, 30m or 1h30m; stored as seconds */
    TYPE_WHOLE_LIST,
    TYPE_CHOICE,
    TYPE_METHODS,
    TYPE_NAME_OR_PATH,
    TYPE_PATH, /* stored as an absolute one */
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
    setting_type type;
    setting_change change;
    const char *fallback; /* nullptr where the default is none, or follows from the rest */
    const char *help;
    double lowest, highest;
    const char *choices; /* with ", " between them */
} setting;

/* nullptr past the last. */
const setting *setting_at(int index);

/* Fails with the nearest name where there is no such setting. */
const setting *setting_named(const char *name);

/* By one letter, whatever the case. */
bool setting_is_misspelled_as(const setting *entry, const char *text);

/* The value of `text`, null for "auto" or nothing. nullptr, naming the setting, for a wrong one. */
cJSON *setting_parse(const setting *entry, const char *text);

/* Reads up to `room` numbers of a list, and returns how many it has. nullptr has none. */
int setting_list(const char *text, int *values, int room);
