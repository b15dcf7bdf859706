#include "data/download.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"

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
                                nullptr};
    char *printed = child_output(curl, "", nullptr);
    const bool fetched = printed;
    free(printed);
    return fetched;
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
    if (isatty(STDERR_FILENO))
        notice("downloading %s", url);
    char *partial = text_format("%s.part", path);
    bool downloaded =
        fetch(url, partial) && has_sum(partial, sha256) && put_in_place(partial, path);
    unlink(partial);
    free(partial);
    return downloaded;
}
