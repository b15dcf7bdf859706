/* EVALUATE: the user's command gets the genome as its last argument, and its last line of output is
 * the fitness. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/options.h"
#include "job/evaluate.h"

enum { MOST_OUTPUT = 16 << 20, POLL_MILLISECONDS = 50, SHELL_SIGNAL_BASE = 128 };

typedef struct {
    char *text;
    size_t size;
    int status;
} reply;

/* `timeout` leads a process group of its own, and passes the signal of our death on to all of it.
 */
static pid_t start(const run_context *run, const char *genome_name, int output) {
    char *seconds = text_format("%g", run_number(run, "EVALUATE_TIMEOUT"));
    char *script = text_format("%s \"$1\"", run_text(run, "EVALUATE"));
    setenv("CROW_GENOME", genome_name, true);
    unsetenv("MAKEFLAGS");
    const pid_t child = child_start(
        NAMES("timeout", "--kill-after=1", seconds, "sh", "-c", script, "sh", genome_name),
        &(child_setup){.folder = getenv("CROW_FOLDER"), .output = output});
    free(seconds);
    free(script);
    return child;
}

/* Reads until the command ends. What it left running may hold the pipe, and is ended too. */
static reply listen_to(pid_t child, int input) {
    reply heard = {.text = allocate(MOST_OUTPUT + 1, 1)};
    struct pollfd waiting = {input, POLLIN, 0};
    for (siginfo_t ended = {0}; heard.size < MOST_OUTPUT;) {
        ssize_t got = 0;
        if (poll(&waiting, 1, ended.si_pid ? 0 : POLL_MILLISECONDS) > 0)
            got = read(input, heard.text + heard.size, MOST_OUTPUT - heard.size);
        if (got > 0)
            heard.size += (size_t)got;
        else if (ended.si_pid)
            break;
        else
            waitid(P_PID, child, &ended, WEXITED | WNOWAIT | (waiting.revents ? 0 : WNOHANG));
    }
    kill(-child, SIGKILL);
    waitpid(child, &heard.status, 0);
    return heard;
}

static const char *last_line(reply *heard) {
    char *end = heard->text + heard->size;
    while (end > heard->text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    char *line = end;
    for (; line > heard->text && line[-1] != '\n'; line--)
        if (!isprint((unsigned char)line[-1]) && line[-1] != '\t')
            line[-1] = '?';
    return line;
}

static int ending_signal(int status) {
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    return WEXITSTATUS(status) > SHELL_SIGNAL_BASE ? WEXITSTATUS(status) - SHELL_SIGNAL_BASE : 0;
}

static bool read_fitness(reply *heard, bool timed_out, double *fitness) {
    if (heard->size == MOST_OUTPUT)
        return fail("the command printed more than %d MB", MOST_OUTPUT >> 20);
    if (timed_out)
        return fail("the command ran past EVALUATE_TIMEOUT");
    if (WIFSIGNALED(heard->status))
        return fail("the command died of %s", strsignal(WTERMSIG(heard->status)));
    if (heard->status)
        return fail("the command exited with status %d", WEXITSTATUS(heard->status));
    const char *line = last_line(heard);
    return parse_number(line, fitness) ||
           fail("the command's last line, '%.60s', is not a number", line);
}

bool evaluate_command(const run_context *run, const char *genome_name, cJSON *outcome) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot make a pipe: %s", strerror(errno));
    const double started = clock_seconds();
    const pid_t child = start(run, genome_name, ends[1]);
    close(ends[1]);
    reply heard = listen_to(child, ends[0]);
    close(ends[0]);

    const bool timed_out =
        heard.status && clock_seconds() - started >= run_number(run, "EVALUATE_TIMEOUT");
    const int cause = ending_signal(heard.status);
    const bool killed =
        !timed_out && heard.size < MOST_OUTPUT &&
        (cause == SIGKILL || cause == SIGTERM || cause == SIGINT || cause == SIGHUP);
    double fitness = NAN;
    if (read_fitness(&heard, timed_out, &fitness))
        put_number(outcome, "accuracy", fitness);
    else
        put_text(outcome, "failure", failure());
    free(heard.text);
    return !killed || fail("EVALUATE was killed while it worked on %s", genome_name);
}
