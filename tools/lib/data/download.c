#include "data/download.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum { LINE_BYTES = 512, SHA256_DIGITS = 64 };

/* Runs a program with the file `input` as its standard input, and keeps the first line it prints.
 */
static bool run(const char *const *arguments, const char *input, char line[LINE_BYTES]) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot run %s: %s", arguments[0], strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    size_t length = 0;
    for (char next; read(ends[0], &next, 1) == 1;)
        if (length < LINE_BYTES - 1)
            line[length++] = next;
    line[length] = '\0';
    line[strcspn(line, "\n")] = '\0';
    close(ends[0]);
    if (error)
        return fail("cannot run %s: %s", arguments[0], strerror(error));
    int status;
    return (waitpid(child, &status, 0) == child && status == 0) || fail("%s", line);
}

static bool fetch(const char *url, const char *path) {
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
                                "--output",
                                path,
                                "--url",
                                url,
                                NULL};
    char line[LINE_BYTES];
    return run(curl, "/dev/null", line);
}

static bool has_sum(const char *path, const char *sha256) {
    char line[LINE_BYTES];
    return run((const char *const[]){"sha256sum", NULL}, path, line) &&
           (strncmp(line, sha256, SHA256_DIGITS) == 0 ||
            fail("wrong checksum: its SHA-256 is %.64s, not %s", line, sha256));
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
    if (isatty(STDERR_FILENO))
        notice("downloading %s", url);
    char *partial = text_format("%s.part", path);
    unlink(partial); /* a killed run's curl may still be writing to it */
    bool downloaded =
        fetch(url, partial) && has_sum(partial, sha256) && put_in_place(partial, path);
    unlink(partial);
    free(partial);
    return downloaded;
}
