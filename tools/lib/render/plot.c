#include "render/plot.h"

#include <math.h>
#include <string.h>

static const char STYLE[] = {
#embed "../../../figures/style.gp"
    , 0};
static const char PAGE[] = {
#embed "../../../figures/page.gp"
    , 0};

constexpr int CAPTION_LINE_PIXELS = 17;
constexpr int CAPTION_LETTER_TENTHS = 60;

FILE *plot_start(picture *drawing, int width, int height, phrase caption) {
    FILE *script = picture_open_script(drawing);
    int lines = wrap_lines(&caption, 10 * width / CAPTION_LETTER_TENTHS);
    fprintf(script, "format = '%s'\nwidth = %d.0\nheight = %d.0\nfoot = %d.0\ncaption = ''",
            drawing->format == PDF ? "pdf" : "svg", width, height,
            lines ? lines * CAPTION_LINE_PIXELS + 10 : 0);
    char *rest = caption.text;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        fputs(" . ", script);
        put_gnuplot(script, line);
        fputs(rest ? " . \"\\n\"" : "\n", script);
    }
    fprintf(script, "%s%s", STYLE, PAGE);
    return script;
}

void plot_text(FILE *script, const char *variable, const char *text) {
    fprintf(script, "%s = ", variable);
    put_gnuplot(script, text);
    fputc('\n', script);
}

void plot_start_block(FILE *script, const char *name) {
    fprintf(script, "$%s << END\n", name);
}

void plot_row(FILE *script, const double *values, int count) {
    for (int i = 0; i < count; i++)
        fprintf(script, "%.10g%c", isfinite(values[i]) ? values[i] : NAN,
                i + 1 < count ? ' ' : '\n');
}

void plot_end_block(FILE *script) {
    fputs("END\n", script);
}

bool plot_finish(picture *drawing, const char *script) {
    fprintf(drawing->script, "%sunset multiplot\n", script);
    /* A script given by name stops at its first error; --default-settings skips ~/.gnuplot. */
    return picture_render(
        drawing, (const char *const[]){"gnuplot", "--default-settings", "/dev/stdin", nullptr});
}

void plot_declare_panels(FILE *script, int count) {
    fprintf(script,
            "panels = %d\narray method[panels]\narray heading[panels]\narray axis[panels]\n",
            count);
}

void plot_name_panel(FILE *script, int index, const char *method, const char *heading,
                     const char *axis) {
    plot_text(script, phrase_of("method[%d]", index + 1).text, method);
    plot_text(script, phrase_of("heading[%d]", index + 1).text, heading);
    plot_text(script, phrase_of("axis[%d]", index + 1).text, axis);
}
