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
#include "base/lock.h"
#include "base/memory.h"
#include "base/options.h"
#include "job/evaluate.h"

constexpr int MOST_OUTPUT = 16 << 20;
constexpr int POLL_MILLISECONDS = 50;
constexpr int SHELL_SIGNAL_BASE = 128;
constexpr int MOST_ATTEMPTS = 3;

/* Commands that run side by side share this lock, and one that must run alone takes it. */
#define COMPANY_LOCK "jobs/commands.lock"

typedef struct {
    char *text;
    size_t size;
    int status;
    bool timed_out;
} reply;

/* `timeout` leads a process group of its own, and passes the signal of our death on to all of it.
 */
static pid_t start(const run_context *run, const char *genome_name, int output) {
    char *seconds = text_format("%g", run->setting.evaluate_timeout);
    char *script = text_format("%s \"$1\"", run->setting.evaluate);
    setenv("CROW_GENOME", genome_name, true);
    unsetenv("MAKEFLAGS");
    const pid_t child =
        child_start((const char *const[]){"timeout", "--kill-after=1", seconds, "sh", "-c", script,
                                          "sh", genome_name, nullptr},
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

/* Drops what a terminal would not show: sequences for colours and the cursor, and the letters that
 * a backspace takes back. */
static void drop_terminal_codes(reply *heard) {
    char *kept = heard->text;
    for (const char *next = heard->text; next < heard->text + heard->size; next++)
        if (next[0] == '\033' && next[1] == '[')
            next += 2 + strspn(next + 2, "0123456789;:?");
        else if (*next != '\b')
            *kept++ = *next;
        else if (kept > heard->text && kept[-1] != '\n')
            kept--;
    *kept = '\0';
    heard->size = (size_t)(kept - heard->text);
}

/* A carriage return also begins a line, since a progress bar ends with one. */
static const char *last_line(reply *heard) {
    drop_terminal_codes(heard);
    char *end = heard->text + heard->size;
    while (end > heard->text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    char *line = end;
    for (; line > heard->text && line[-1] != '\n' && line[-1] != '\r'; line--)
        if (!isprint((unsigned char)line[-1]) && line[-1] != '\t')
            line[-1] = '?';
    return line;
}

static int ending_signal(int status) {
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    return WEXITSTATUS(status) > SHELL_SIGNAL_BASE ? WEXITSTATUS(status) - SHELL_SIGNAL_BASE : 0;
}

/* By someone else, such as the kernel when memory runs out. */
static bool was_killed(const reply *heard) {
    const int cause = ending_signal(heard->status);
    return !heard->timed_out && heard->size < MOST_OUTPUT &&
           (cause == SIGKILL || cause == SIGTERM || cause == SIGINT || cause == SIGHUP);
}

static bool read_fitness(reply *heard, double *fitness) {
    if (heard->size == MOST_OUTPUT)
        return fail("the command printed more than %d MB", MOST_OUTPUT >> 20);
    if (heard->timed_out)
        return fail("the command ran past EVALUATE_TIMEOUT");
    if (was_killed(heard))
        return fail("the command was killed %d times, also when it ran alone; it may need more "
                    "memory than there is",
                    MOST_ATTEMPTS);
    if (WIFSIGNALED(heard->status))
        return fail("the command died of %s", strsignal(WTERMSIG(heard->status)));
    if (heard->status)
        return fail("the command exited with status %d", WEXITSTATUS(heard->status));
    const char *line = last_line(heard);
    return parse_number(line, fitness) ||
           fail("the command's last line, '%.60s', is not a number", line);
}

static bool call(const run_context *run, const char *genome_name, bool alone, reply *heard) {
    const int lock = alone ? lock_take(COMPANY_LOCK, INFINITY) : lock_share(COMPANY_LOCK);
    if (lock < 0)
        return false;
    int ends[2];
    const bool piped =
        pipe2(ends, O_CLOEXEC) == 0 || fail("cannot make a pipe: %s", strerror(errno));
    if (piped) {
        const double started = clock_seconds();
        const pid_t child = start(run, genome_name, ends[1]);
        close(ends[1]);
        free(heard->text);
        *heard = listen_to(child, ends[0]);
        close(ends[0]);
        heard->timed_out =
            heard->status && clock_seconds() - started >= run->setting.evaluate_timeout;
    }
    close(lock);
    return piped;
}

/* A kill may be the fault of the command's neighbours, so it runs again without them. What stops
 * the whole run ends this process too, and so is never counted. */
bool evaluate_command(const run_context *run, const char *genome_name, job_outcome *outcome) {
    reply heard = {};
    bool called = call(run, genome_name, false, &heard);
    for (int attempts = 1; called && attempts < MOST_ATTEMPTS && was_killed(&heard); attempts++) {
        notice("EVALUATE was killed while it worked on %s; running it again, alone", genome_name);
        called = call(run, genome_name, true, &heard);
    }
    double fitness = NAN;
    if (called && read_fitness(&heard, &fitness))
        outcome->accuracy = fitness;
    else
        outcome_fail(outcome);
    free(heard.text);
    return called;
}
