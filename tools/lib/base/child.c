#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

enum { CANNOT_START = 127 };
static const struct timespec TICK = {.tv_nsec = 250000000};

static volatile sig_atomic_t running_child;
static const char *volatile parting_line;

bool child_bind_to(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return getppid() == parent;
}

[[noreturn]] static void become(const char *const *arguments, const child_setup *setup,
                                pid_t parent) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (!child_bind_to(parent))
        _exit(CANNOT_START);
    dup2(setup->input ? setup->input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (setup->errors)
        dup2(setup->errors, STDERR_FILENO);
    if (setup->output)
        dup2(setup->output, STDOUT_FILENO);
    if (!setup->folder || chdir(setup->folder) == 0)
        execvp(arguments[0], (char *const *)arguments);
    notice("cannot start %s: %s", arguments[0], strerror(errno));
    _exit(CANNOT_START);
}

pid_t child_start(const char *const *arguments, const child_setup *setup) {
    fflush(nullptr);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        die("cannot start %s: %s", arguments[0], strerror(errno));
    if (child == 0)
        become(arguments, setup, parent);
    return child;
}

bool child_run(const char *const *arguments, const child_setup *setup, void (*meanwhile)(void *),
               void *context) {
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGCHLD);
    sigprocmask(SIG_BLOCK, &endings, nullptr);
    running_child = child_start(arguments, setup);
    int status = 1;
    while (waitpid(running_child, &status, WNOHANG) == 0)
        if (sigtimedwait(&endings, nullptr, &TICK) < 0 && meanwhile)
            meanwhile(context);
    running_child = 0;
    return status == 0;
}

static char *read_back(int descriptor, size_t *size) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return file_read(path, size);
}

static void fail_with_last_line(const char *program, int errors) {
    char *complaint = read_back(errors, nullptr), *rest = complaint;
    const char *last = "";
    for (const char *line; (line = strsep(&rest, "\n"));)
        last = *line ? line : last;
    fail("%s failed: %s", program, last);
    free(complaint);
}

char *child_output(const char *const *arguments, const char *input, size_t *size) {
    /* Files in memory, which unlike pipes never fill up. */
    const child_setup setup = {.input = memfd_create("input", MFD_CLOEXEC),
                               .output = memfd_create("output", MFD_CLOEXEC),
                               .errors = memfd_create("errors", MFD_CLOEXEC)};
    char *printed = nullptr;
    int status = 1;
    if (pwrite(setup.input, input, strlen(input), 0) != (ssize_t)strlen(input))
        fail("cannot hand its input to %s: %s", arguments[0], strerror(errno));
    else if (waitpid(child_start(arguments, &setup), &status, 0) > 0 && status == 0)
        printed = read_back(setup.output, size);
    else if (WEXITSTATUS(status) == CANNOT_START)
        fail("%s: not installed", arguments[0]);
    else
        fail_with_last_line(arguments[0], setup.errors);
    close(setup.input);
    close(setup.output);
    close(setup.errors);
    return printed;
}

static void leave(int signal_number) {
    if (running_child) {
        kill(running_child, SIGTERM);
        waitpid(running_child, nullptr, 0);
    }
    ssize_t ignored = write(STDERR_FILENO, parting_line, strlen(parting_line));
    (void)ignored;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void child_on_interrupt(const char *line) {
    parting_line = line;
    signal(SIGTERM, leave);
    /* A shell's background jobs are meant to outlive Ctrl-C. */
    if (signal(SIGINT, leave) == SIG_IGN)
        signal(SIGINT, SIG_IGN);
}
