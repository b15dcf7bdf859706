#include "data/span.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unicase.h>
#include <uninorm.h>
#include <unistr.h>

#include "base/integers.h"
#include "base/memory.h"

static int compare(span a, span b, int (*order)(const char *, const char *, size_t)) {
    const int length = smaller(a.length, b.length),
              shared = length ? order(a.text, b.text, length) : 0;
    return shared ? shared : a.length - b.length;
}

int span_compare(span a, span b) {
    return compare(a, b, strncmp);
}

bool span_matches(span part, const char *pattern) {
    char text[NAME_MAX + 1];
    if (part.length > NAME_MAX)
        return false;
    *(char *)mempcpy(text, part.text, part.length) = '\0';
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool span_is_number(span part) {
    for (int i = 0; i < part.length; i++)
        if (!isdigit((unsigned char)part.text[i]))
            return false;
    return part.length;
}

span span_last_step(span path) {
    const char *slash = memrchr(path.text, '/', path.length);
    return slash ? (span){slash + 1, (int)(path.text + path.length - slash - 1)} : path;
}

span span_parent(span path) {
    const char *slash = memrchr(path.text, '/', path.length);
    return (span){path.text, slash ? (int)(slash - path.text) : 0};
}

static char *normalised(span part, bool lower_case) {
    const uint8_t *bytes = (const uint8_t *)part.text;
    size_t length;
    uint8_t *composed = u8_check(bytes, part.length) ? nullptr
                        : lower_case
                            ? u8_tolower(bytes, part.length, nullptr, UNINORM_NFC, nullptr, &length)
                            : u8_normalize(UNINORM_NFC, bytes, part.length, nullptr, &length);
    const span kept = composed ? (span){(const char *)composed, (int)length} : part;
    char *text = text_format("%.*s", SPAN_ARGUMENTS(kept));
    free(composed);
    return text;
}

char *span_composed(span part) {
    return normalised(part, false);
}

static bool is_ascii(span part) {
    for (int i = 0; i < part.length; i++)
        if (part.text[i] & 0x80)
            return false;
    return true;
}

/* Sorting calls this very often, so the usual cases allocate nothing. */
int span_compare_caseless(span a, span b) {
    if ((is_ascii(a) && is_ascii(b)) || !span_compare(a, b))
        return compare(a, b, strncasecmp);
    char *first = normalised(a, true), *second = normalised(b, true);
    const int order = strcasecmp(first, second);
    free(second);
    free(first);
    return order;
}

bool span_is_one_character(span part) {
    return part.length && u8_mblen((const uint8_t *)part.text, part.length) == part.length;
}

typedef struct {
    span first, second;
} pair;

static int by_first(const void *a, const void *b) {
    return span_compare(((const pair *)a)->first, ((const pair *)b)->first);
}

static pair *sorted_pairs(const span *first, const span *second, int count) {
    pair *pairs = allocate(count, sizeof *pairs);
    for (int i = 0; i < count; i++)
        pairs[i] = (pair){first[i], second[i]};
    qsort(pairs, count, sizeof *pairs, by_first);
    return pairs;
}

int spans_distinct(const span *names, int count) {
    pair *pairs = sorted_pairs(names, names, count);
    int distinct = 0;
    for (int i = 0; i < count; i++)
        distinct += !i || by_first(&pairs[i - 1], &pairs[i]);
    free(pairs);
    return distinct;
}

bool spans_determine(const span *first, const span *second, int count) {
    pair *pairs = sorted_pairs(first, second, count);
    bool determine = true;
    for (int i = 1; determine && i < count; i++)
        determine = by_first(&pairs[i - 1], &pairs[i]) ||
                    !span_compare(pairs[i - 1].second, pairs[i].second);
    free(pairs);
    return determine;
}
