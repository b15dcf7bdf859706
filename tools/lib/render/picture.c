#include "render/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/error.h"

bool picture_format_of(const char *path, picture_format *format) {
    const char *ending = path ? strrchr(path, '.') : ".svg";
    *format = ending && strcmp(ending, ".pdf") == 0 ? PDF : SVG;
    return *format == PDF || (ending && strcmp(ending, ".svg") == 0) ||
           fail("%s: a figure's name must end in .svg or .pdf", path);
}

FILE *picture_open_script(picture *drawing) {
    return drawing->script = open_memstream(&drawing->source, &drawing->source_size);
}

/* Cairo stamps a PDF with the time. Spaces in its place keep the file's offsets true. */
static void blank_date(picture *drawing) {
    char *date = memmem(drawing->bytes, drawing->size, "/CreationDate (", 15);
    const char *end = date ? strchr(date, ')') : nullptr;
    if (end)
        memset(date, ' ', end + 1 - date);
}

bool picture_render(picture *drawing, const char *const *command) {
    fclose(drawing->script);
    drawing->script = nullptr;
    drawing->bytes = child_output(command, drawing->source, &drawing->size);
    if (drawing->bytes && drawing->format == PDF)
        blank_date(drawing);
    return drawing->bytes != nullptr;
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
    char *start = text->text, *space = nullptr;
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
