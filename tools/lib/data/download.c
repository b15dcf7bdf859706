#include "data/download.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"

typedef struct {
    const char *url, *partial;
    time_t next_report;
} transfer;

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static void report(void *context) {
    constexpr int SECONDS_BETWEEN = 15;
    transfer *job = context;
    if (time(nullptr) < job->next_report)
        return;
    notice("downloading %s: %.1f MB so far", job->url, (double)size_of(job->partial) / 1e6);
    job->next_report = time(nullptr) + SECONDS_BETWEEN;
}

/* Goes on from the end of the partial file. `status` is HTTP's, or 0 where no server answered. */
static bool run_curl(transfer *job, long *status) {
    const char *const curl[] = {"curl",
                                "--fail",
                                "--location",
                                "--silent",
                                "--show-error",
                                "--globoff",
                                "--connect-timeout",
                                "15",
                                "--speed-time",
                                "60",
                                "--continue-at",
                                "-",
                                "--write-out",
                                "%{http_code}",
                                "--output",
                                job->partial,
                                "--url",
                                job->url,
                                nullptr};
    const child_setup setup = {.output = memfd_create("status", MFD_CLOEXEC),
                               .errors = memfd_create("errors", MFD_CLOEXEC)};
    const bool fetched = child_run(curl, &setup, report, job);
    char code[4] = "", complaint[256] = "";
    *status = pread(setup.output, code, sizeof code - 1, 0) > 0 ? strtol(code, nullptr, 10) : 0;
    const bool complained = pread(setup.errors, complaint, sizeof complaint - 1, 0) > 0;
    close(setup.output);
    close(setup.errors);
    return fetched ||
           fail("%.*s", (int)strcspn(complaint, "\n"), complained ? complaint : "curl failed");
}

/* Tries again for as long as that gets further, and a few times where it doesn't. */
static bool fetch(transfer *job) {
    constexpr int MOST_IDLE_TRIES = 3;
    off_t furthest = size_of(job->partial);
    for (int idle = 0;;) {
        const off_t before = size_of(job->partial);
        long status;
        if (run_curl(job, &status))
            return true;
        const bool cannot_resume = before && (status == 200 || status == 416);
        const bool is_busy = status == 408 || status == 429 || status >= 500;
        const bool was_cut = status / 100 == 2 || (!status && before);
        if (cannot_resume)
            unlink(job->partial);
        const off_t after = size_of(job->partial);
        idle = after > furthest ? 0 : idle + 1;
        furthest = after > furthest ? after : furthest;
        if (idle > MOST_IDLE_TRIES || !(cannot_resume || is_busy || was_cut))
            return false;
        sleep(cannot_resume ? 0 : idle);
    }
}

static bool has_sum(const char *path, const char *sha256) {
    char *sum = child_output((const char *const[]){"sha256sum", "--zero", "--", path, nullptr}, "",
                             nullptr);
    const bool right = sum && (strncmp(sum, sha256, strlen(sha256)) == 0 ||
                               fail("wrong checksum: its SHA-256 is %.64s, not %s", sum, sha256));
    free(sum);
    return right;
}

static bool put_in_place(const char *partial, const char *path) {
    int descriptor = open(partial, O_RDONLY | O_CLOEXEC);
    bool placed = (descriptor >= 0 && fsync(descriptor) == 0 && rename(partial, path) == 0) ||
                  fail("cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return placed;
}

bool download(const char *url, const char *sha256, const char *path) {
    constexpr int QUIET_SECONDS = 3;
    char *partial = text_format("%s.part", path);
    transfer job = {url, partial, time(nullptr) + (isatty(STDERR_FILENO) ? 0 : QUIET_SECONDS)};
    const bool resumes = size_of(partial);
    bool fetched = fetch(&job), right = fetched && has_sum(partial, sha256);
    if (fetched && !right && resumes) { /* the earlier part may be what was wrong */
        unlink(partial);
        right = (fetched = fetch(&job)) && has_sum(partial, sha256);
    }
    const bool placed = right && put_in_place(partial, path);
    if (fetched || !size_of(partial))
        unlink(partial);
    free(partial);
    return placed;
}
