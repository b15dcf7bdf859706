#include "settings/run_settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/members.h"
#include "base/memory.h"
#include "base/path.h"
#include "settings/setting_table.h"

const char *const GOAL_NAMES[] = {"search", "train", "trainings"};

bool goal_named(const char *name, run_goal *goal) {
    for (int i = 0; i < COUNT_OF(GOAL_NAMES); i++)
        if (strcmp(name, GOAL_NAMES[i]) == 0) {
            *goal = i;
            return true;
        }
    return false;
}

void settings_replace_text(char **field, const char *text) {
    char *copy = text_copy(text);
    free(*field);
    *field = copy;
}

genome_text genome_text_of(const char *text) {
    genome_text copy = {""};
    snprintf(copy.text, sizeof copy.text, "%s", text);
    return copy;
}

bool settings_note_source(run_settings *settings, const char *name, const char *source,
                          digest fingerprint) {
    data_facts *data = &settings->data;
    if (*data->fingerprint.text && strcmp(data->fingerprint.text, fingerprint.text) != 0)
        return fail("%s=%s does not hold what this run began with; choose another OUT", name,
                    source);
    data->fingerprint = fingerprint;
    settings_replace_text(&data->name, path_name(source).text);
    return true;
}

static void clear_table_fields(run_settings *settings) {
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        setting_clear(settings, entry);
}

run_settings settings_empty(void) {
    run_settings settings = {0};
    clear_table_fields(&settings);
    return settings;
}

void settings_free(run_settings *settings) {
    clear_table_fields(settings);
    free(settings->experiment);
    free(settings->version);
    free(settings->commit);
    free(settings->data.name);
    free(settings->data.file);
    free(settings->time_budget.winners);
    free(settings->start);
    free(settings->listed);
    *settings = settings_empty();
}

void settings_drop_paths(run_settings *settings) {
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++) {
        if (entry->change == PLACEMENT || entry->type == TYPE_PATH)
            setting_clear(settings, entry);
        else if (entry->type == TYPE_NAME_OR_PATH && setting_is_set(settings, entry)) {
            char **path = SETTING_FIELD(settings, entry);
            settings_replace_text(path, path_name(*path).text);
        }
    }
    settings_replace_text(&settings->data.file, nullptr);
}

char *settings_text(const run_settings *settings, const char *name) {
    const setting *entry = setting_named(name);
    must(entry);
    return setting_print(settings, entry);
}
