#include "job/slurm.h"

#include <dirent.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

constexpr int POLL_MICROSECONDS = 200000;

/* Slurm numbers a batch script and the shell of `salloc` as steps from here up. */
constexpr unsigned long FIRST_SPECIAL_STEP = 0xfffffff0;

typedef struct {
    char text[128];
} word;

typedef struct {
    const slurm_job *job;
    bool is_step;
    char *name; /* the same for every submission of this result */
    char *log;
    const char **words; /* the call of sbatch or srun */
    int word_count;
    word id;           /* of the last batch job */
    file_path cluster; /* "--clusters=NAME" where sbatch sent it to another cluster, else "" */
    word state;        /* how the last attempt ended */
} submission;

typedef enum { FINISHED, LOST, REFUSED } ending;

static volatile sig_atomic_t caught;

static void note_signal(int number) {
    if (caught != SIGINT)
        caught = number;
}

/* It may be nullptr, so it stands last among a client's words. */
static const char *cluster_option(const submission *self) {
    return *self->cluster.text ? self->cluster.text : nullptr;
}

/* Among this user's jobs of that name. */
static void cancel(const submission *self, bool only_queued) {
    if (!self->is_step)
        free(child_output((const char *[]){"scancel", "--name", self->name,
                                           path_of("--user=%u", getuid()).text,
                                           only_queued ? "--state=PENDING" : "--quiet",
                                           cluster_option(self), nullptr},
                          "", nullptr));
}

/* "" once Slurm has forgotten the job. Some versions print the cluster's name on a line before. */
static word state_of(const submission *self) {
    char *printed =
        child_output((const char *[]){"squeue", "--noheader", "--states=all", "--format=state=%T",
                                      "--jobs", self->id.text, cluster_option(self), nullptr},
                     "", nullptr);
    const char *found = printed ? strstr(printed, "state=") : nullptr;
    word state = {};
    if (found)
        sscanf(found, "state=%127s", state.text);
    free(printed);
    return state;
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
    const child_setup setup = {.output = capture_open()};
    const int status = wait_for_client(self, child_start(self->words, &setup));
    char *answer = capture_close(setup.output, nullptr);
    word cluster = self->id = (word){};
    if (sscanf(answer, "%127[0-9];%127s", self->id.text, cluster.text) == 2)
        self->cluster = path_of("--clusters=%s", cluster.text);
    free(answer);
    if (caught || has_result(self))
        return caught ? LOST : FINISHED;
    if (self->is_step)
        self->state = status == 0 ? (word){"COMPLETED"} : (word){"FAILED"};
    else if (*self->id.text)
        self->state = state_of(self);
    else
        return REFUSED;
    const bool may_be_late =
        status == 0 && (!*self->state.text || strcmp(self->state.text, "COMPLETED") == 0);
    return wait_for_result(self, may_be_late ? self->job->late_seconds : 0) ? FINISHED : LOST;
}

static void add_word(submission *self, char *text) {
    self->words = reallocate(self->words, self->word_count + 2, sizeof *self->words);
    self->words[self->word_count++] = text;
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

/* A step, such as the shell of `srun --pty bash`, holds the allocation's CPUs until it ends. */
static bool is_inside_step(void) {
    const char *step = getenv("SLURM_STEP_ID");
    return step && strtoul(step, nullptr, 10) < FIRST_SPECIAL_STEP;
}

/* Steps that overlap would all be given the same few CPUs, so each gets all of its node's. */
static const char *const *step_words(void) {
    static const char *const ALONE[] = {"srun", "--disable-status", "--exact", nullptr};
    static const char *const SHARING[] = {"srun", "--disable-status", "--overlap",
                                          "--cpu-bind=none", nullptr};
    return is_inside_step() ? SHARING : ALONE;
}

/* A singleton starts only when every earlier job of its name has ended. Slurm doesn't requeue, so
 * that all attempts are counted here. */
static bool compose(submission *self) {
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
    add_copies(self, self->is_step ? step_words() : BATCH);
    add_copies(self, (const char *[]){"--nodes=1", "--ntasks=1", nullptr});
    if (self->job->threads && !is_inside_step())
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
            cancel(self, true);
            unlink(self->log);
            return true;
        }
        if (caught)
            return false;
        if (ended == REFUSED)
            return fail("Slurm did not take the job; see the line above, and SLURM_FLAGS");
        if (count >= self->job->attempts)
            return fail("no %s after %d attempts; the last ended as %s%s%s", result, count,
                        self->state.text, self->is_step ? "" : ", and their output is in ",
                        self->is_step ? "" : self->log);
        notice("the job for %s ended as %s; submitting it again", result, self->state.text);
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
        cancel(&self, false);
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
