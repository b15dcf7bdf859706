#include "settings/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "settings/layout.h"
#include "settings/setting_table.h"

static bool assign(cJSON *given, const char *name, const char *text) {
    const setting *entry = setting_named(name);
    cJSON *value = entry ? setting_parse(entry, text) : nullptr;
    if (value)
        put(given, name, value);
    return value;
}

static char *trimmed(char *text) {
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t");
}

bool settings_assign(cJSON *given, const char *assignment) {
    char *copy = text_format("%s", assignment), *value = copy;
    char *name = strsep(&value, "=");
    bool assigned = value ? assign(given, trimmed(name), trimmed(value))
                          : fail("'%s' should be NAME=value", assignment);
    free(copy);
    return assigned;
}

bool settings_take_typed(cJSON *given) {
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

bool settings_take_preset(cJSON *given, const char *path, const char *section) {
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

static bool may_replace(const setting *entry, const cJSON *stored, const cJSON *value) {
    if (entry->change == MAY_CHANGE || entry->change == PLACEMENT ||
        cJSON_Compare(stored, value, true))
        return true;
    if (entry->change == MAY_MOVE && cJSON_IsString(stored))
        return true;
    if (entry->change == MAY_RISE && cJSON_GetNumberValue(value) > cJSON_GetNumberValue(stored))
        return true;
    const char *unit = entry->type == TYPE_DURATION ? "s" : "";
    char *old = cJSON_PrintUnformatted(stored), *new = cJSON_PrintUnformatted(value);
    if (!old || cJSON_IsNull(stored))
        fail("OUT holds a run that was begun without %s; leave that out, or choose another OUT",
             entry->name);
    else
        fail("OUT holds a run with %s=%s%s, not %s%s%s; leave that out, or choose another OUT",
             entry->name, old, unit, new, unit,
             entry->change == MAY_RISE ? ", and that may only rise" : "");
    free(old);
    free(new);
    return false;
}

/* A folder that was left behind on another machine gives way to the default. */
static bool is_kept(const setting *entry, const cJSON *stored) {
    const char *path = field_text(stored, entry->name);
    if (entry->change == MAY_MOVE && entry->fallback)
        return path && file_exists(path);
    return stored && entry->change != PLACEMENT;
}

cJSON *settings_merge(const cJSON *given, const cJSON *stored) {
    cJSON *settings = stored ? cJSON_Duplicate(stored, true) : cJSON_CreateObject();
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++) {
        const cJSON *value = field(given, entry->name);
        if (!field_is_set(given, entry->name)) {
            if (!is_kept(entry, stored))
                put(settings, entry->name,
                    entry->fallback ? setting_parse(entry, entry->fallback) : nullptr);
        } else if (!stored || may_replace(entry, field(stored, entry->name), value)) {
            put_copy(settings, entry->name, value);
        } else {
            cJSON_Delete(settings);
            return nullptr;
        }
    }
    return settings;
}

void settle_number(cJSON *settings, const char *name, double value) {
    if (!field_is_set(settings, name))
        put_number(settings, name, value);
}

void settle_text(cJSON *settings, const char *name, const char *text) {
    if (!field_is_set(settings, name))
        put_text(settings, name, text);
}

bool settings_describe_data(cJSON *settings, const char *name, cJSON *about) {
    const cJSON *earlier = field(settings, "data");
    bool same = !field_is_set(settings, "data") ||
                field_is(earlier, "fingerprint", field_text(about, "fingerprint"));
    put(settings, "data", about);
    return same || fail("%s=%s does not hold what this run began with; choose another OUT", name,
                        field_text(settings, name));
}
