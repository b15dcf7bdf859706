#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

constexpr int RETRY_MICROSECONDS = 20000;

static int take(const char *path, int operation, double seconds) {
    const double deadline = clock_seconds() + seconds;
    char *copy = text_format("%s", path);
    const bool has_folder = folder_make(dirname(copy));
    free(copy);
    if (!has_folder)
        return -1;
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0) {
        if (flock(lock, isinf(seconds) ? operation : operation | LOCK_NB) == 0)
            return lock;
        if (errno != EWOULDBLOCK || clock_seconds() >= deadline)
            break;
        usleep(RETRY_MICROSECONDS);
    }
    const int cause = errno;
    if (lock >= 0)
        close(lock);
    if (cause == EWOULDBLOCK)
        fail_as(FAILURE_BUSY, "another process holds %s", path);
    else
        fail("cannot write %s: %s", path, strerror(cause));
    return -1;
}

int lock_take(const char *path, double seconds) {
    return take(path, LOCK_EX, seconds);
}

int lock_share(const char *path) {
    return take(path, LOCK_SH, INFINITY);
}

bool lock_is_held(const char *path) {
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return false;
    bool held = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(lock);
    return held;
}
