/* Parts of paths and of labels, and how two ways of naming the same things relate. */
#pragma once

#include <string.h>

/* Part of a longer string. */
typedef struct {
    const char *text;
    int length;
} span;

/* For printf's %.*s. */
#define SPAN_ARGUMENTS(part) (part).length, (part).text

static inline span span_of(const char *text) {
    return (span){text, (int)strlen(text)};
}

int span_compare(span a, span b);

/* Ignores letter case in any script, and how accents are encoded. */
int span_compare_caseless(span a, span b);

/* `pattern` is an extended glob, in any letter case. No span of over 255 bytes matches. */
bool span_matches(span part, const char *pattern);

/* Whether it has digits and nothing else. */
bool span_is_number(span part);

bool span_is_one_character(span part);

/* What follows the last slash, and what comes before it. */
span span_last_step(span path);
span span_parent(span path);

/* A new string in which an accent and its letter are one character (NFC), as they are typed. macOS
 * keeps them apart in file names. Text that isn't UTF-8 stays as it is. */
char *span_composed(span part);

int spans_distinct(const span *names, int count);

/* Whether items with the same `first` name always have the same `second` name. */
bool spans_determine(const span *first, const span *second, int count);

static inline bool spans_correspond(const span *first, const span *second, int count) {
    return spans_determine(first, second, count) && spans_determine(second, first, count);
}
