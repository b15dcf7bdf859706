/* Failures. A library function that can fail returns false or nullptr, and records a kind and one
 * line that names the cause. Code decides by the kind; the line is only ever shown. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

constexpr int EXIT_USAGE = 2;

/* There is a kind for each failure that some caller treats in its own way. */
typedef enum {
    FAILURE_OTHER,
    FAILURE_GPU_MEMORY, /* the GPU's memory ran out, perhaps because of other jobs */
    FAILURE_BUSY,       /* another process holds the lock */
} failure_kind;

/* Records this thread's failure and returns false. `failure()` may be among the arguments. */
bool fail_as(failure_kind kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Likewise, as FAILURE_OTHER. */
bool fail(const char *format, ...) PRINTF_LIKE;

/* The line and the kind of this thread's last failure. */
const char *failure(void);
failure_kind failure_cause(void);

/* Prints "tool: message" on standard error. */
void notice(const char *format, ...) PRINTF_LIKE;

/* As `notice`, then exits: with 1 for a failure, with 2 for wrong use. */
[[noreturn]] void die(const char *format, ...) PRINTF_LIKE;
[[noreturn]] void die_usage(const char *format, ...) PRINTF_LIKE;

/* Prints the last failure and exits: with EX_TEMPFAIL for FAILURE_GPU_MEMORY, which has `launch`
 * try again with a GPU to itself, and otherwise with 1. */
[[noreturn]] void die_of_failure(void);

static inline void must(bool succeeded) {
    if (!succeeded)
        die_of_failure();
}

#ifdef __cplusplus
}
#endif
