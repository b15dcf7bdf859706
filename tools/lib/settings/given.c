#include "settings/given.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "settings/setting_table.h"

static bool assign(run_settings *given, const char *name, const char *text) {
    const setting *entry = setting_named(name);
    return entry && setting_parse(given, entry, text);
}

static char *trimmed(char *text) {
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t");
}

bool settings_assign(run_settings *given, const char *assignment) {
    char *copy = text_format("%s", assignment), *value = copy;
    char *name = strsep(&value, "=");
    bool assigned = value ? assign(given, trimmed(name), trimmed(value))
                          : fail("'%s' should be NAME=value", assignment);
    free(copy);
    return assigned;
}

bool settings_take_typed(run_settings *given) {
    const char *list = getenv("CROW_GIVEN");
    char *names = text_format("%s", list ? list : ""), *rest = names;
    bool valid = true;
    for (const char *name; valid && (name = strsep(&rest, " "));) {
        const char *text = getenv(path_of("CROW_SET_%s", name).text);
        valid = !*name || assign(given, name, text ? text : "");
    }
    free(names);
    return valid;
}

bool settings_take_preset(run_settings *given, const char *path, const char *section) {
    char *text = file_read(path, nullptr), *rest = text;
    bool valid = text, applies = true;
    for (int number = 1; valid && rest; number++) {
        char *line = strsep(&rest, "\n");
        line = trimmed(strsep(&line, "#"));
        if (*line == '[')
            applies = section && strcmp(line, path_of("[%s]", section).text) == 0;
        else if (*line && applies && !settings_assign(given, line))
            valid = fail("%s, line %d: %s", path, number, failure());
    }
    free(text);
    return valid;
}

static bool may_replace(const setting *entry, const run_settings *stored,
                        const run_settings *given) {
    if (entry->change == MAY_CHANGE || entry->change == PLACEMENT ||
        setting_is_equal(stored, given, entry))
        return true;
    if (!setting_is_set(stored, entry))
        return fail(
            "OUT holds a run that was begun without %s; leave that out, or choose another OUT",
            entry->name);
    if (entry->change == MAY_MOVE ||
        (entry->change == MAY_RISE && setting_number(given, entry) > setting_number(stored, entry)))
        return true;
    char *old = setting_print(stored, entry), *new = setting_print(given, entry);
    fail("OUT holds a run with %s=%s, not %s%s; leave that out, or choose another OUT", entry->name,
         old, new, entry->change == MAY_RISE ? ", and that may only rise" : "");
    free(old);
    free(new);
    return false;
}

/* A folder that was left behind on another machine gives way to the default. */
static bool is_kept(const setting *entry, const run_settings *stored) {
    if (entry->type == TYPE_PATH && entry->change == MAY_MOVE && entry->fallback) {
        const char *path = *(char *const *)SETTING_FIELD(stored, entry);
        return path && file_exists(path);
    }
    return entry->change != PLACEMENT && setting_is_set(stored, entry);
}

static bool is_part_of_budget(const setting *entry) {
    return (entry->change == FIXED || entry->change == MAY_RISE) && !entry->keeps_budget;
}

bool settings_merge(run_settings *settings, const run_settings *given, bool resumes) {
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++) {
        if (!setting_is_set(given, entry)) {
            if (!is_kept(entry, settings))
                must(setting_parse(settings, entry, entry->fallback ? entry->fallback : ""));
            continue;
        }
        if (resumes && !may_replace(entry, settings, given))
            return false;
        if (resumes && settings->experiment && is_part_of_budget(entry))
            settings->altered_budget |= !setting_is_equal(settings, given, entry);
        setting_copy(settings, given, entry);
    }
    return true;
}

bool settings_differ_in_budget(const run_settings *a, const run_settings *b) {
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        if (is_part_of_budget(entry) && !setting_is_equal(a, b, entry))
            return true;
    return false;
}
