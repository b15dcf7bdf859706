#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

constexpr int MESSAGE_BYTES = 4096;

static thread_local char recorded[MESSAGE_BYTES];
static thread_local failure_kind recorded_kind;

static void record(failure_kind kind, const char *format, va_list arguments) {
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(recorded, message, strlen(message) + 1);
    recorded_kind = kind;
}

bool fail_as(failure_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(kind, format, arguments);
    va_end(arguments);
    return false;
}

bool fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(FAILURE_OTHER, format, arguments);
    va_end(arguments);
    return false;
}

const char *failure(void) {
    return recorded;
}

failure_kind failure_cause(void) {
    return recorded_kind;
}

/* One write, so that the lines of parallel jobs don't mix. */
static void print_line(const char *format, va_list arguments) {
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void die_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

void die_of_failure(void) {
    notice("%s", recorded);
    exit(recorded_kind == FAILURE_GPU_MEMORY ? EX_TEMPFAIL : EXIT_FAILURE);
}
