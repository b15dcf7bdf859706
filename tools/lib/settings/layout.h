/* Where a run's files lie. The tools work inside the run's folder, so these paths are relative. */
#pragma once

#include "base/path.h"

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
#define FINALISTS_FOLDER "iterations/finalists"
#define FINAL_FOLDER "iterations/final"
#define JOB_LIST_FILE "%s/jobs.mk"
