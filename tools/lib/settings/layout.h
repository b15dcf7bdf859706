/* Where a run's files lie. The tools work inside the run's folder, so these paths are relative. */
#pragma once

#include <limits.h>

#include "base/error.h"

#define SETTINGS_FILE "settings.json"
#define HISTORY_FILE "history.csv"
#define SUMMARY_FILE "summary.json"
#define SPARE_SETTINGS_FILE "iterations/settings.json"
#define LOCK_FILE "iterations/lock"
#define MANIFEST_FILE "iterations/finished.json"

/* Of iteration %d. */
#define ITERATION_FOLDER "iterations/%d"
#define FLOCK_FILE ITERATION_FOLDER "/flock.json"
#define STATE_FILE ITERATION_FOLDER "/state.json"
#define RECORD_FILE ITERATION_FOLDER "/record.json"

/* A round is jobs that run side by side: an iteration, or one of the ending's. */
#define CONTEST_FOLDER "iterations/finalists"
#define FINAL_FOLDER "iterations/final"
#define JOB_LIST_FILE "%s/jobs.mk"

/* A path that needs no release. */
typedef struct {
    char text[PATH_MAX];
} file_path;

file_path path_of(const char *format, ...) PRINTF_LIKE;

/* With the home folder for a leading "~/", which most shells leave alone after NAME=. */
file_path path_expanded(const char *path);

/* Expanded, and from the current folder. It need not exist. */
file_path path_absolute(const char *path);

/* The last part of a path; for "." or "..", that folder's name. */
file_path path_name(const char *path);

/* Removes a file, or a folder with all that is in it. One that is absent is no failure. */
bool path_remove(const char *path);

/* Removes the temporary files of writers that were killed, among the paths that start so. */
void remove_leftovers(const char *start);
