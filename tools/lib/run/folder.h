/* The run's folder between two commands: whose it is, and what in it can be trusted. Make goes only
 * by whether a file is there, so whatever is damaged or out of date is removed first. */
#pragma once

#include "run/history.h"

/* Keeps other commands out of `folder` until this process ends. Makes the folder if need be. */
[[nodiscard]] bool folder_claim(const char *folder);

/* Says whether a run has `begun` in `folder`, and if so sets `stored` to its settings. Fails where
 * the folder holds files that a run would replace, or settings that are damaged beyond repair. */
[[nodiscard]] bool folder_read_settings(const char *folder, run_settings *stored, bool *begun);

/* Makes `folder` the current one. */
[[nodiscard]] bool folder_enter(const char *folder);

/* Likewise, and opens the run there as `run_to_view` does. Fails where there is none. */
[[nodiscard]] bool folder_enter_to_view(const char *folder, run_context *run);

/* The rest work in the current folder. */

/* Stores the settings, how many jobs run at a time, and that the data has just been read back. */
[[nodiscard]] bool folder_note_start(const run_context *run, int workers);

/* Of the last command. */
int folder_workers(void);

/* Removes the first iteration with a damaged or missing file, and all after it. Results stay, so
 * making those again trains nothing that is still whole. Gives what is left as `history`. */
[[nodiscard]] bool folder_repair_search(const run_context *run, search_history *history);

/* Removes each output unless the manifest lists it as it is, for this history. The winner stays
 * only where the manifest is for this history. */
[[nodiscard]] bool folder_repair_ending(const run_context *run, const search_history *history);

[[nodiscard]] bool folder_write_manifest(const run_context *run, const search_history *history);

/* Whether the manifest holds for these settings and every file that it lists. */
bool folder_is_finished(const run_context *run, const search_history *history);
