#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

constexpr int CANNOT_START = 127;
constexpr int GRACE_MILLISECONDS = 200;
static constexpr struct timespec TICK = {.tv_nsec = 250000000};

static volatile sig_atomic_t running_child;
static const char *volatile parting_line;

bool child_bind_to(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return getppid() == parent;
}

static sigset_t interrupts(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    return set;
}

/* A shell's background jobs are meant to outlive it. */
static bool heeds_ctrl_c(void) {
    struct sigaction present;
    sigaction(SIGINT, nullptr, &present);
    return present.sa_handler != SIG_IGN;
}

static void forget_interrupts(void) {
    signal(SIGTERM, SIG_DFL);
    if (heeds_ctrl_c())
        signal(SIGINT, SIG_DFL);
}

[[noreturn]] static void become(const char *const *arguments, const child_setup *setup,
                                pid_t parent) {
    sigset_t none;
    sigemptyset(&none);
    forget_interrupts();
    sigprocmask(SIG_SETMASK, &none, nullptr);
    const int input = setup->input ? setup->input : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (input < 0 || !child_bind_to(parent))
        _exit(CANNOT_START);
    dup2(input, STDIN_FILENO);
    if (setup->output)
        dup2(setup->output, STDOUT_FILENO);
    if (setup->errors)
        dup2(setup->errors, STDERR_FILENO);
    if (!setup->folder || chdir(setup->folder) == 0)
        execvp(arguments[0], (char *const *)arguments);
    notice("cannot start %s: %s", arguments[0], strerror(errno));
    _exit(CANNOT_START);
}

pid_t child_start(const char *const *arguments, const child_setup *setup) {
    fflush(nullptr);
    /* Until the child has dropped our handlers, it must not run one. */
    const sigset_t held = interrupts();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &held, &before);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        die("cannot start %s: %s", arguments[0], strerror(errno));
    if (child == 0)
        become(arguments, setup, parent);
    sigprocmask(SIG_SETMASK, &before, nullptr);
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

int capture_open(void) {
    const int capture = memfd_create("capture", MFD_CLOEXEC);
    if (capture < 0)
        die("cannot make a file in memory: %s", strerror(errno));
    fcntl(capture, F_SETFL, O_APPEND); /* several processes may write to it at once */
    return capture;
}

char *capture_close(int capture, size_t *size) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", capture);
    char *text = file_read(path, size);
    must(text);
    close(capture);
    return text;
}

static const char *last_line(char *text) {
    const char *last = "";
    for (const char *line; (line = strsep(&text, "\n"));)
        last = *line ? line : last;
    return last;
}

char *child_output(const char *const *arguments, const char *input, size_t *size) {
    const child_setup setup = {
        .input = capture_open(), .output = capture_open(), .errors = capture_open()};
    if (pwrite(setup.input, input, strlen(input), 0) != (ssize_t)strlen(input))
        die("cannot hand its input to %s: %s", arguments[0], strerror(errno));
    int status = 1;
    waitpid(child_start(arguments, &setup), &status, 0);
    close(setup.input);
    char *printed = capture_close(setup.output, size),
         *complaint = capture_close(setup.errors, nullptr);
    if (status != 0) {
        if (WEXITSTATUS(status) == CANNOT_START)
            fail("%s: not installed", arguments[0]);
        else
            fail("%s failed: %s", arguments[0], last_line(complaint));
        free(printed);
        printed = nullptr;
    }
    free(complaint);
    return printed;
}

/* Ctrl-C has reached the child too, and Make loses count of its jobs if a second signal comes while
 * it handles the first. So the child gets a moment to end by itself. */
static void end_child(pid_t child, bool interrupted) {
    for (int waited = 0; interrupted && waited < GRACE_MILLISECONDS; waited++)
        if (waitpid(child, nullptr, WNOHANG) == 0)
            poll(nullptr, 0, 1);
        else
            return;
    kill(child, SIGTERM);
    waitpid(child, nullptr, 0);
}

/* Ctrl-C may be followed by a SIGTERM, from the death of our parent, and on any thread. Only the
 * first signal counts. */
static void leave(int signal_number) {
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&leaving))
        return;
    if (running_child)
        end_child(running_child, signal_number == SIGINT);
    [[maybe_unused]] const ssize_t written =
        write(STDERR_FILENO, parting_line, strlen(parting_line));
    forget_interrupts();
    raise(signal_number);
}

void child_on_interrupt(const char *line) {
    parting_line = line;
    const struct sigaction leaving = {.sa_handler = leave, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &leaving, nullptr);
    if (heeds_ctrl_c())
        sigaction(SIGINT, &leaving, nullptr);
}
