#include "report/picture.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { STREAMS = 3 };

bool picture_format_of(const char *path, picture_format *format) {
    const char *ending = path ? strrchr(path, '.') : ".svg";
    *format = ending && strcmp(ending, ".pdf") == 0 ? PDF : SVG;
    return *format == PDF || (ending && strcmp(ending, ".svg") == 0) ||
           fail("%s: a figure's name must end in .svg or .pdf", path);
}

FILE *picture_open_script(picture *drawing) {
    return drawing->script = open_memstream(&drawing->source, &drawing->source_size);
}

static char *read_stream(int descriptor, size_t *size) {
    return file_read(phrase_of("/proc/self/fd/%d", descriptor).text, size);
}

/* The last line that has any text. */
static bool fail_with_complaint(const char *program, int descriptor) {
    char *complaint = read_stream(descriptor, NULL), *rest = complaint;
    const char *last = "";
    for (const char *line; (line = strsep(&rest, "\n"));)
        last = *line ? line : last;
    fail("%s failed: %s", program, last);
    free(complaint);
    return false;
}

static bool run_program(const char *const *command, const int streams[STREAMS]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAMS; stream++)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    pid_t child;
    int status, error = posix_spawnp(&child, *command, &actions, NULL, (char **)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return fail("%s: %s", *command, error == ENOENT ? "not installed" : strerror(error));
    return (waitpid(child, &status, 0) == child && status == 0) ||
           fail_with_complaint(*command, streams[STDERR_FILENO]);
}

/* Cairo stamps a PDF with the time. Spaces in its place keep the file's offsets true. */
static void blank_date(picture *drawing) {
    char *date = memmem(drawing->bytes, drawing->size, "/CreationDate (", 15);
    const char *end = date ? strchr(date, ')') : NULL;
    if (end)
        memset(date, ' ', end + 1 - date);
}

bool picture_render(picture *drawing, const char *const *command) {
    fclose(drawing->script);
    drawing->script = NULL;
    int streams[STREAMS]; /* files in memory, which unlike pipes never fill up */
    for (int stream = 0; stream < STREAMS; stream++)
        streams[stream] = memfd_create("picture", MFD_CLOEXEC);
    bool fed = pwrite(streams[STDIN_FILENO], drawing->source, drawing->source_size, 0) ==
                   (ssize_t)drawing->source_size ||
               fail("cannot hand a script to %s: %s", *command, strerror(errno));
    if (fed && run_program(command, streams))
        drawing->bytes = read_stream(streams[STDOUT_FILENO], &drawing->size);
    for (int stream = 0; stream < STREAMS; stream++)
        close(streams[stream]);
    if (drawing->bytes && drawing->format == PDF)
        blank_date(drawing);
    return drawing->bytes != NULL;
}

void picture_release(picture *drawing) {
    if (drawing->script)
        fclose(drawing->script);
    free(drawing->source);
    free(drawing->bytes);
    *drawing = (picture){.format = drawing->format};
}

int wrap_lines(phrase *text, int width) {
    int lines = *text->text ? 1 : 0;
    char *start = text->text, *space = NULL;
    for (char *at = start; *at; at++) {
        space = *at == ' ' ? at : space;
        if (at - start >= width && space > start) {
            *space = '\n';
            start = space;
            lines++;
        }
    }
    return lines;
}
