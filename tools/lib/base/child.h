/* Child processes that end when this one does, however it ends. */
#pragma once

#include <sys/types.h>

typedef struct {
    const char *folder; /* to start in; nullptr for the current one */
    int input;          /* a descriptor; 0 for none */
    int output, errors; /* descriptors; 0 for ours */
} child_setup;

/* Runs `arguments`, which end with nullptr. It gets SIGTERM when this process dies. */
pid_t child_start(const char *const *arguments, const child_setup *setup);

/* Starts a child and waits for it, calling `meanwhile` a few times a second. True if it succeeds.
 */
[[nodiscard]] bool child_run(const char *const *arguments, const child_setup *setup,
                             void (*meanwhile)(void *), void *context);

/* The descriptor of a file in memory for a child to print to. Unlike a pipe, it never fills up. */
int capture_open(void);

/* Closes it, and returns all that it held, for the caller to free. `size` may be nullptr. */
[[nodiscard]] char *capture_close(int capture, size_t *size);

/* Runs a child on the text `input`, and returns all that it printed, for the caller to free. If it
 * fails, so does this, with the child's last line of complaint. `size` may be nullptr. */
[[nodiscard]] char *child_output(const char *const *arguments, const char *input, size_t *size);

/* Has this process get SIGTERM when `parent` dies. False if that is no longer its parent. */
[[nodiscard]] bool child_bind_to(pid_t parent);

/* From now on, Ctrl-C and SIGTERM end the running child, print `line`, and end this process. */
void child_on_interrupt(const char *line);
