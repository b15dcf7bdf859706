#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

static bool fail_on(const char *action, const char *path) {
    return fail("cannot %s %s: %s", action, path, strerror(errno));
}

static bool make_parent(const char *path) {
    char *copy = text_format("%s", path);
    bool made = folder_make(dirname(copy));
    free(copy);
    return made;
}

bool folder_make(const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    if (errno == ENOENT && *path && make_parent(path) && (!mkdir(path, 0777) || errno == EEXIST))
        return true;
    return fail_on("make the folder", path);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool output_open(output *out, const char *path) {
    *out = (output){.stream = stdout};
    if (!path || strcmp(path, "-") == 0)
        return true;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) /* such as /dev/null or a pipe */
        return (out->stream = fopen(path, "we")) || fail_on("write", path);
    if (!make_parent(path))
        return false;
    /* The host and thread tell apart the writers of one file on a shared file system. */
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    const bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    if (!is_link || !(out->path = realpath(path, nullptr)))
        out->path = text_format("%s", path);
    /* glibc has had `gettid` only since 2.30. */
    out->temporary = text_format("%s.%s.%ld.part", out->path, host, syscall(SYS_gettid));
    out->stream = fopen(out->temporary, "wbe");
    if (out->stream)
        return true;
    fail_on("write", path);
    output_abandon(out);
    return false;
}

bool output_commit(output *out) {
    bool whole = fflush(out->stream) == 0 && !ferror(out->stream);
    if (out->path)
        whole = whole && fsync(fileno(out->stream)) == 0 && rename(out->temporary, out->path) == 0;
    if (!whole)
        fail_on("write", out->path ? out->path : "the output");
    output_abandon(out);
    return whole;
}

void output_abandon(output *out) {
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    if (out->temporary)
        unlink(out->temporary);
    free(out->temporary);
    free(out->path);
    *out = (output){};
} // NOLINT(clang-analyzer-unix.Stream): fopen never gives stdout

bool file_write(const char *path, const void *bytes, size_t size) {
    output out;
    if (!output_open(&out, path))
        return false;
    fwrite(bytes, 1, size, out.stream);
    return output_commit(&out);
}

char *file_read(const char *path, size_t *size) {
    const bool is_standard = strcmp(path, "-") == 0;
    FILE *stream = is_standard ? stdin : fopen(path, "rbe");
    if (!stream) {
        fail_on("read", path);
        return nullptr;
    }
    char *bytes = nullptr;
    size_t length = 0;
    for (size_t room = 1 << 14; !bytes || !(feof(stream) || ferror(stream)); room *= 2) {
        bytes = reallocate(bytes, room + 1, 1);
        length += fread(bytes + length, 1, room - length, stream);
    }
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): fread gives no more than it is asked for
    bytes[length] = '\0';
    if (ferror(stream)) {
        fail_on("read", path);
        free(bytes);
        bytes = nullptr;
    }
    if (!is_standard)
        fclose(stream);
    if (size)
        *size = length;
    return bytes;
}
