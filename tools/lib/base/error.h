/* Failures. A library function that can fail returns false or nullptr and leaves one line that
 * names the cause; a tool prints that line and exits. */
#pragma once

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_USAGE = 2 };

/* Records this thread's failure and returns false. `failure()` may be among the arguments. */
bool fail(const char *format, ...) PRINTF_LIKE;

/* The line that this thread's last `fail` recorded. */
const char *failure(void);

/* Prints "tool: message" on standard error. */
void notice(const char *format, ...) PRINTF_LIKE;

/* As `notice`, then exits: with 1 for a failure, with 2 for wrong use. */
[[noreturn]] void die(const char *format, ...) PRINTF_LIKE;
[[noreturn]] void die_usage(const char *format, ...) PRINTF_LIKE;

/* Dies with the recorded failure unless `succeeded`. */
static inline void must(bool succeeded) {
    if (!succeeded)
        die("%s", failure());
}
