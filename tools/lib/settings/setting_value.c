/* Between a setting's text and its field. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/path.h"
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
    return (end != text && !end[unit != 0]) || fail("it must be a whole number");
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

bool setting_set_number(run_settings *settings, const setting *entry, double value) {
    if (entry->type <= TYPE_LARGE_WHOLE && value != floor(value))
        return fail("it must be a whole number");
    if (!within_limits(entry, value))
        return false;
    if (entry->type == TYPE_WHOLE)
        *(int *)SETTING_FIELD(settings, entry) = (int)value;
    else
        *(double *)SETTING_FIELD(settings, entry) = value;
    return true;
}

static bool parse_amount(run_settings *settings, const setting *entry, const char *text) {
    double value;
    const bool parsed = entry->type <= TYPE_LARGE_WHOLE ? parse_whole(text, &value)
                        : entry->type == TYPE_DURATION  ? parse_duration(text, &value)
                                                        : parse_number(text, &value);
    return parsed && setting_set_number(settings, entry, value);
}

static bool append_integer(integer_list *list, const setting *entry, const char *item) {
    int value;
    if (!parse_integer(item, &value) || !within_limits(entry, value))
        return false;
    if (list->count == COUNT_OF(list->values))
        return fail("it has more than %d numbers", COUNT_OF(list->values));
    list->values[list->count++] = value;
    return true;
}

static bool append_method(method_list *list, char *item) {
    for (char *letter = item; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const search_method *method = method_named(item);
    if (!method)
        return false;
    for (int i = 0; i < list->count; i++)
        if (list->values[i] == method)
            return fail("%s comes twice", item);
    list->values[list->count++] = method;
    return true;
}

static bool parse_list(void *list, const setting *entry, const char *text) {
    char *items = text_format("%s", text), *rest;
    bool valid = fail("it is empty");
    for (char *item = strtok_r(items, SEPARATORS, &rest); item;
         item = strtok_r(nullptr, SEPARATORS, &rest)) {
        valid = entry->type == TYPE_METHODS ? append_method(list, item)
                                            : append_integer(list, entry, item);
        if (!valid)
            break;
    }
    free(items);
    return valid;
}

/* The place of `text` among the choices, whatever its case. Fails with 0. */
static int find_choice(const setting *entry, const char *text) {
    for (int place = 1; entry->choices[place]; place++)
        if (strcasecmp(entry->choices[place], text) == 0)
            return place;
    fail("choose from %s", entry->choices[1]);
    for (int place = 2; entry->choices[place]; place++)
        fail("%s, %s", failure(), entry->choices[place]);
    return 0;
}

static bool parse_by_type(run_settings *settings, const setting *entry, const char *text) {
    void *field = SETTING_FIELD(settings, entry);
    if (setting_is_numeric(entry))
        return parse_amount(settings, entry, text);
    if (entry->type == TYPE_WHOLE_LIST || entry->type == TYPE_METHODS)
        return parse_list(field, entry, text);
    if (entry->choices) {
        const int place = find_choice(entry, text);
        if (entry->type == TYPE_CHOICE)
            *(unsigned *)field = place;
        else
            settings_replace_text(field, entry->choices[place]);
        return place;
    }
    const bool is_path =
        entry->type == TYPE_PATH || (entry->type == TYPE_NAME_OR_PATH && strchr(text, '/'));
    settings_replace_text(field, is_path ? path_absolute(text).text : text);
    return true;
}

bool setting_parse(run_settings *settings, const setting *entry, const char *text) {
    setting_clear(settings, entry);
    if (!*text || (strcmp(text, "auto") == 0 && entry->type < TYPE_NAME_OR_PATH))
        return true;
    return parse_by_type(settings, entry, text) ||
           fail("%s=%.80s: %s", entry->name, text, failure());
}

static size_t field_bytes(const setting *entry) {
    switch (entry->type) {
    case TYPE_WHOLE:
    case TYPE_CHOICE:
        return sizeof(int);
    case TYPE_WHOLE_LIST:
        return sizeof(integer_list);
    case TYPE_METHODS:
        return sizeof(method_list);
    default:
        return setting_is_text(entry) ? sizeof(char *) : sizeof(double);
    }
}

void setting_clear(run_settings *settings, const setting *entry) {
    void *field = SETTING_FIELD(settings, entry);
    if (setting_is_text(entry))
        settings_replace_text(field, nullptr);
    else if (entry->type == TYPE_WHOLE)
        *(int *)field = UNSET;
    else if (setting_is_numeric(entry))
        *(double *)field = NAN;
    else
        memset(field, 0, field_bytes(entry));
}

void setting_copy(run_settings *target, const run_settings *source, const setting *entry) {
    const void *field = SETTING_FIELD(source, entry);
    if (setting_is_text(entry))
        settings_replace_text(SETTING_FIELD(target, entry), *(char *const *)field);
    else
        memcpy(SETTING_FIELD(target, entry), field, field_bytes(entry));
}

double setting_number(const run_settings *settings, const setting *entry) {
    const void *field = SETTING_FIELD(settings, entry);
    if (entry->type == TYPE_WHOLE)
        return *(const int *)field == UNSET ? NAN : (double)*(const int *)field;
    return setting_is_numeric(entry) ? *(const double *)field : NAN;
}

static void print_field(FILE *stream, const run_settings *settings, const setting *entry) {
    const void *field = SETTING_FIELD(settings, entry);
    if (isfinite(setting_number(settings, entry))) {
        fprintf(stream, "%.15g%s", setting_number(settings, entry),
                entry->type == TYPE_DURATION ? "s" : "");
    } else if (entry->type == TYPE_WHOLE_LIST) {
        const integer_list *list = field;
        for (int i = 0; i < list->count; i++)
            fprintf(stream, "%s%d", i ? "," : "", list->values[i]);
    } else if (entry->type == TYPE_METHODS) {
        const method_list *list = field;
        for (int i = 0; i < list->count; i++)
            fprintf(stream, "%s%s", i ? "," : "", method_name(list->values[i]));
    } else if (entry->type == TYPE_CHOICE && *(const unsigned *)field) {
        fputs(entry->choices[*(const unsigned *)field], stream);
    } else if (setting_is_text(entry) && *(char *const *)field) {
        fputs(*(char *const *)field, stream);
    }
}

char *setting_print(const run_settings *settings, const setting *entry) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        die("out of memory");
    print_field(stream, settings, entry);
    fclose(stream);
    if (size)
        return text;
    free(text);
    return nullptr;
}

bool setting_is_set(const run_settings *settings, const setting *entry) {
    char *text = setting_print(settings, entry);
    const bool is_set = text;
    free(text);
    return is_set;
}

bool setting_is_equal(const run_settings *a, const run_settings *b, const setting *entry) {
    char *first = setting_print(a, entry), *second = setting_print(b, entry);
    const bool equal = first && second ? strcmp(first, second) == 0 : first == second;
    free(first);
    free(second);
    return equal;
}
