/* From a setting's text to its value. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "search/search.h"
#include "settings/layout.h"
#include "settings/setting_table.h"

static const char SEPARATORS[] = ", ";

static bool within_limits(const setting *entry, double value) {
    return (value >= entry->lowest && value <= entry->highest) ||
           fail("it must be from %.10g to %.10g%s", entry->lowest, entry->highest,
                entry->type == TYPE_DURATION ? " seconds" : "");
}

/* What `letter` multiplies by, or 0 if it is not among `letters`. */
static double unit_of(char letter, const char *letters, const double *factors) {
    const char *place = letter ? strchr(letters, tolower((unsigned char)letter)) : nullptr;
    return place ? factors[place - letters] : 0;
}

static bool parse_whole(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    double unit = end == text ? 0 : unit_of(*end, "kmg", (const double[]){1e3, 1e6, 1e9});
    if (unit)
        *value = round(*value * unit);
    return (end != text && !end[unit != 0] && *value == floor(*value)) ||
           fail("it must be a whole number");
}

static bool parse_duration(const char *text, double *seconds) {
    *seconds = 0;
    for (char *end; *text; text = end + 1) {
        double amount = strtod(text, &end);
        double unit = unit_of(*end, "smhd", (const double[]){1, 60, 3600, 86400});
        if (!unit || !(amount > 0))
            return fail("give a time with its unit, such as 90s, 30m or 1h30m");
        *seconds += amount * unit;
    }
    return true;
}

static cJSON *parse_amount(const setting *entry, const char *text) {
    double value;
    bool parsed = entry->type == TYPE_WHOLE      ? parse_whole(text, &value)
                  : entry->type == TYPE_DURATION ? parse_duration(text, &value)
                                                 : parse_number(text, &value);
    return parsed && within_limits(entry, value) ? cJSON_CreateNumber(value) : nullptr;
}

static bool is_among(const char *word, const char *list) {
    for (size_t length; *list; list += length + strspn(list + length, SEPARATORS)) {
        length = strcspn(list, SEPARATORS);
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool item_is_valid(const setting *entry, const char *item, const char *earlier) {
    int value;
    if (entry->type == TYPE_WHOLE_LIST)
        return parse_integer(item, &value) && within_limits(entry, value);
    if (entry->type == TYPE_METHODS)
        return method_named(item) && (!is_among(item, earlier) || fail("%s comes twice", item));
    return (!*earlier && is_among(item, entry->choices)) || fail("choose from %s", entry->choices);
}

/* Lower case and single commas, so that two ways to type a list compare as equal. */
static cJSON *parse_items(const setting *entry, const char *text) {
    char *items = text_format("%s", text), *list = allocate(strlen(text) + 1, 1), *end = list,
         *rest;
    for (char *letter = items; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    bool valid = fail("it is empty");
    for (char *item = strtok_r(items, SEPARATORS, &rest); item;
         item = strtok_r(nullptr, SEPARATORS, &rest)) {
        if (!(valid = item_is_valid(entry, item, list)))
            break;
        end = stpcpy(stpcpy(end, *list ? "," : ""), item);
    }
    cJSON *value = valid ? cJSON_CreateString(list) : nullptr;
    free(items);
    free(list);
    return value;
}

static cJSON *parse_by_type(const setting *entry, const char *text) {
    switch (entry->type) {
    case TYPE_WHOLE:
    case TYPE_NUMBER:
    case TYPE_DURATION:
        return parse_amount(entry, text);
    case TYPE_WHOLE_LIST:
    case TYPE_CHOICE:
    case TYPE_METHODS:
        return parse_items(entry, text);
    case TYPE_NAME_OR_PATH:
        return cJSON_CreateString(strchr(text, '/') ? path_absolute(text).text : text);
    case TYPE_PATH:
        return cJSON_CreateString(path_absolute(text).text);
    default:
        return cJSON_CreateString(text);
    }
}

cJSON *setting_parse(const setting *entry, const char *text) {
    if (!*text || (strcmp(text, "auto") == 0 && entry->type < TYPE_NAME_OR_PATH))
        return cJSON_CreateNull();
    cJSON *value = parse_by_type(entry, text);
    if (!value)
        fail("%s=%.80s: %s", entry->name, text, failure());
    return value;
}

int setting_list(const char *text, int *values, int room) {
    int count = 0;
    for (char *end; text && *text; text = end + (*end != '\0'), count++) {
        int value = (int)strtol(text, &end, 10);
        if (count < room)
            values[count] = value;
    }
    return count;
}
