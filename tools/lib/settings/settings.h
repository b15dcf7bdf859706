/* A run's settings: a JSON object with a field for each row of the table. They come in layers, of
 * which a later one wins: the table's defaults or the stored run, presets, the command line. */
#pragma once

#include "settings/fields.h"

/* Sets one from "NAME=value". */
bool settings_assign(cJSON *given, const char *assignment);

/* Takes what the user typed on Make's command line, as the Makefile passes it on. */
bool settings_take_typed(cJSON *given);

/* Takes a preset file's `NAME = value` lines: those above its first section, and those under
 * `[section]`. `section` may be nullptr. */
bool settings_take_preset(cJSON *given, const char *path, const char *section);

/* Every setting: as given, else as `stored`, which is nullptr for a new run, else its default. The
 * rest of `stored` is kept. Fails, naming the setting, where one differs that may not. */
cJSON *settings_merge(const cJSON *given, const cJSON *stored);

/* Give a value to a setting that has none yet. */
void settle_number(cJSON *settings, const char *name, double value);
void settle_text(cJSON *settings, const char *name, const char *text);

/* Takes over `about` as the field "data". Fails where an earlier one has another fingerprint;
 * `name` is the setting to blame. */
bool settings_describe_data(cJSON *settings, const char *name, cJSON *about);
