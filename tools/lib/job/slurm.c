#include "job/slurm.h"

#include <dirent.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/memory.h"

enum { POLL_MICROSECONDS = 200000, LINE_BYTES = 64 };

typedef struct {
    const slurm_job *job;
    bool is_step;
    char *name; /* the same for every submission of this result */
    char *log;
    const char **words; /* the call of sbatch or srun */
    int word_count;
    char state[LINE_BYTES]; /* how the last attempt ended */
} submission;

typedef enum { FINISHED, LOST, REFUSED } ending;

static volatile sig_atomic_t caught;

static void note_signal(int number) {
    if (caught != SIGINT)
        caught = number;
}

/* A client's standard output goes to a file in memory, of which only the first word counts. */
static void read_first_word(int answer, char word[LINE_BYTES]) {
    const ssize_t length = pread(answer, word, LINE_BYTES - 1, 0);
    word[length > 0 ? length : 0] = '\0';
    word[strcspn(word, "; \n")] = '\0';
    close(answer);
}

static void ask(const char *const *client, char word[LINE_BYTES]) {
    const int answer = memfd_create("answer", MFD_CLOEXEC);
    waitpid(child_start(client, &(child_setup){.output = answer}), nullptr, 0);
    read_first_word(answer, word);
}

/* `which` narrows the choice among this user's jobs of that name. */
static void cancel(const submission *self, const char *which) {
    char user[LINE_BYTES], ignored[LINE_BYTES];
    snprintf(user, sizeof user, "--user=%u", getuid());
    if (!self->is_step)
        ask((const char *[]){"scancel", "--quiet", "--name", self->name, user, which, nullptr},
            ignored);
}

/* NFS remembers that a file was absent until it looks at the folder again, as opening it does. */
static bool has_result(const submission *self) {
    char *path = text_format("%s", self->job->result);
    DIR *folder = opendir(dirname(path));
    if (folder)
        closedir(folder);
    free(path);
    return file_exists(self->job->result);
}

static bool wait_for_result(const submission *self, double seconds) {
    const double deadline = clock_seconds() + seconds;
    while (!has_result(self) && !caught && clock_seconds() < deadline)
        usleep(POLL_MICROSECONDS);
    return has_result(self);
}

/* sbatch asks after its job only every half minute, so the result is usually seen first. */
static int wait_for_client(const submission *self, pid_t client) {
    int status = 1;
    while (waitpid(client, &status, WNOHANG) == 0) {
        if (caught || (!self->is_step && has_result(self))) {
            kill(client, SIGTERM);
            waitpid(client, &status, 0);
            break;
        }
        usleep(POLL_MICROSECONDS);
    }
    return status;
}

/* sbatch also exits with 0 where the job was cancelled in the queue, or lost with its node. */
static ending attempt(submission *self) {
    const int answer = memfd_create("answer", MFD_CLOEXEC);
    const int status =
        wait_for_client(self, child_start(self->words, &(child_setup){.output = answer}));
    char id[LINE_BYTES];
    read_first_word(answer, id);
    if (caught || has_result(self))
        return caught ? LOST : FINISHED;
    if (self->is_step)
        snprintf(self->state, LINE_BYTES, "%s", status == 0 ? "COMPLETED" : "FAILED");
    else if (*id)
        ask((const char *[]){"squeue", "--noheader", "--states=all", "--format=%T", "--jobs", id,
                             nullptr},
            self->state);
    else
        return REFUSED;
    const bool may_be_late =
        status == 0 && (!*self->state || strcmp(self->state, "COMPLETED") == 0);
    return wait_for_result(self, may_be_late ? self->job->late_seconds : 0) ? FINISHED : LOST;
}

static void add_word(submission *self, char *word) {
    self->words = reallocate(self->words, self->word_count + 2, sizeof *self->words);
    self->words[self->word_count++] = word;
    self->words[self->word_count] = nullptr;
}

static void add_copies(submission *self, const char *const *words) {
    for (; *words; words++)
        add_word(self, text_format("%s", *words));
}

/* sbatch hands its command to a shell. */
static char *wrap_option(const char *const *command) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("--wrap=exec", stream);
    for (; *command; command++) {
        fputs(" '", stream);
        for (const char *letter = *command; *letter; letter++)
            *letter == '\'' ? fputs("'\\''", stream) : fputc(*letter, stream);
        fputc('\'', stream);
    }
    fclose(stream);
    return text;
}

/* A singleton starts only when every earlier job of its name has ended. Slurm doesn't requeue, so
 * that all attempts are counted here. */
static bool compose(submission *self) {
    static const char *const STEP[] = {"srun", "--exact", "--quiet", "--disable-status", nullptr};
    static const char *const BATCH[] = {"sbatch",
                                        "--wait",
                                        "--parsable",
                                        "--no-requeue",
                                        "--open-mode=append",
                                        "--dependency=singleton",
                                        nullptr};
    wordexp_t flags;
    if (wordexp(self->job->flags, &flags, WRDE_NOCMD) != 0)
        return fail("SLURM_FLAGS: close each quote, and put quotes around | & ; < > ( ) { }");
    add_copies(self, self->is_step ? STEP : BATCH);
    add_copies(self, (const char *[]){"--nodes=1", "--ntasks=1", nullptr});
    if (self->job->threads)
        add_word(self, text_format("--cpus-per-task=%d", self->job->threads));
    add_copies(self, (const char *const *)flags.we_wordv);
    wordfree(&flags);
    add_word(self, text_format("--job-name=%s", self->name));
    if (self->is_step) {
        add_copies(self, self->job->command);
    } else {
        add_word(self, text_format("--output=%s", self->log));
        add_word(self, wrap_option(self->job->command));
    }
    return true;
}

static bool submit_until_finished(submission *self) {
    const char *result = self->job->result;
    for (int count = 1;; count++) {
        const ending ended = attempt(self);
        if (ended == FINISHED) {
            /* If the result is that of a job that outlived its driver, ours may still be queued. */
            cancel(self, "--state=PENDING");
            unlink(self->log);
            return true;
        }
        if (caught)
            return false;
        if (ended == REFUSED)
            return fail("Slurm did not take the job; see the line above, and SLURM_FLAGS");
        if (count >= self->job->attempts)
            return fail("no %s after %d attempts; the last ended as %s%s%s", result, count,
                        self->state, self->is_step ? "" : ", and their output is in ",
                        self->is_step ? "" : self->log);
        notice("the job for %s ended as %s; submitting it again", result, self->state);
        sleep(count);
    }
}

static char *name_for(const char *result) {
    char *place = realpath(".", nullptr);
    char *path = text_format("%s/%s", place, result);
    char *name = text_format("crow-%.12s", digest_of(path, strlen(path)).text);
    free(path);
    free(place);
    return name;
}

bool slurm_run(const slurm_job *job) {
    submission self = {job, .is_step = getenv("SLURM_JOB_ID"), .name = name_for(job->result),
                       .log = text_format("%s.log", job->result)};
    signal(SIGTERM, note_signal);
    if (signal(SIGINT, note_signal) == SIG_IGN)
        signal(SIGINT, SIG_IGN);
    unlink(job->result);
    const bool finished = compose(&self) && submit_until_finished(&self);
    if (caught == SIGINT)
        cancel(&self, nullptr);
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
    while (self.word_count)
        free((char *)self.words[--self.word_count]);
    free(self.words);
    free(self.name);
    free(self.log);
    return finished;
}
