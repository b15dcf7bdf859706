#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *or_die(void *memory) {
    if (!memory)
        die("out of memory");
    return memory;
}

void *allocate(size_t count, size_t item_bytes) {
    return or_die(calloc(count ? count : 1, item_bytes));
}

void *reallocate(void *items, size_t count, size_t item_bytes) {
    return or_die(reallocarray(items, count ? count : 1, item_bytes));
}

char *text_format(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_die(length < 0 ? nullptr : text);
}
