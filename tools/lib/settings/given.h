/* Settings come in layers, of which a later one wins: the table's defaults or the stored run, then
 * presets, then the command line. */
#pragma once

#include "settings/run_settings.h"

/* Sets one from "NAME=value". */
[[nodiscard]] bool settings_assign(run_settings *given, const char *assignment);

/* Takes what the user typed on Make's command line, as the Makefile passes it on. */
[[nodiscard]] bool settings_take_typed(run_settings *given);

/* Takes a preset file's `NAME = value` lines: those above its first section, and those under
 * `[section]`. `section` may be nullptr. */
[[nodiscard]] bool settings_take_preset(run_settings *given, const char *path, const char *section);

/* Lays `given` over `settings`, which are a stored run's if it `resumes` and else empty, and fills
 * in the table's defaults. Fails, naming the setting, where one differs that may not. An experiment
 * that is extended counts as altered. */
[[nodiscard]] bool settings_merge(run_settings *settings, const run_settings *given, bool resumes);

/* Whether they differ in what an experiment searches, or in how long it trains. */
bool settings_differ_in_budget(const run_settings *a, const run_settings *b);
