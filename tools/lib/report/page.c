#include "report/page.h"
#include "run/result_lines.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "render/text_table.h"
#include "report/figures.h"
#include "settings/layout.h"

static const char STYLE_SHEET[] = {
#embed "../../../figures/report.css"
    , 0};

void page_put(FILE *page, const char *html, ...) {
    va_list texts;
    va_start(texts, html);
    for (const char *mark; (mark = strstr(html, "%s")); html = mark + 2) {
        fwrite(html, 1, mark - html, page);
        const char *text = va_arg(texts, const char *);
        put_html(page, text ? text : "");
    }
    va_end(texts);
    fputs(html, page);
}

void page_leave_out(FILE *page, const char *part) {
    notice("left out %s (%s)", part, failure());
    page_put(page, "<p class=note>This report leaves out %s (%s).</p>\n", part, failure());
}

static void put_figure(FILE *page, const record *run, bool (*draw)(picture *, const record *),
                       const char *what) {
    picture drawing = {.format = SVG};
    const char *svg = draw(&drawing, run) ? strstr(drawing.bytes, "<svg") : nullptr;
    if (svg) {
        page_put(page, "<figure role=img aria-label=\"%s\">", what);
        fprintf(page, "%s</figure>\n", svg);
    } else {
        page_leave_out(page, what);
    }
    picture_release(&drawing);
}

phrase page_share(double value) {
    return isnan(value) ? (phrase){""} : phrase_of("%.1f%%", 100 * value);
}

static bool has_model(const record *run) {
    return !isnan(run->summary.final_epochs);
}

static void put_result(FILE *page, const record *run) {
    double fitness = run->summary.fitness;
    if (has_model(run))
        page_put_headline(page, run);
    else if (isnan(fitness))
        fputs("<p class=lead>Every network failed. history.csv gives the causes.</p>\n", page);
    else
        page_put(page,
                 "<p class=lead>The best network scored <b>%s</b> in the search. No model was "
                 "trained or tested.</p>\n",
                 record_has_accuracy(run) ? page_share(fitness).text
                                          : phrase_of("%g", fitness).text);
    if (record_is_sample(run))
        page_put(page, "<p>%s</p>\n", record_data_note(run).text);
    if (run->settings.budget != BUDGET_NONE)
        page_put(page, "<p>This is %s at the %s budget.</p>\n", record_name(run),
                 record_budget(run));
}

static void add_networks(text_table *table, const run_summary *summary, const standing_list *list,
                         const char *kind) {
    for (const standing *each = list->entries; each < list->entries + list->count; each++) {
        const bool won = list == &summary->finalists && summary->genome && each->genome &&
                         strcmp(each->genome, summary->genome) == 0;
        text_table_add_text(table, won ? "winner" : kind);
        text_table_add(table, share_with_range(by_metric(each->mean, summary->balanced)));
        text_table_add(table, grouped(each->parameters));
        text_table_add_text(table, each->genome);
    }
}

static void put_finalists(FILE *page, const run_summary *summary) {
    if (summary->finalists.count == 0)
        return;
    fputs("<h2>What the search was worth</h2>\n<p>The best of many short trainings is partly luck, "
          "so the best few networks trained again, for longer.",
          page);
    const measured_share winner = by_metric(summary->validation, summary->balanced);
    const measured_share random = by_metric(summary->random, summary->balanced);
    if (!isnan(random.value)) {
        page_put(page, " The winner got %s, and random networks trained the same way got %s. %s",
                 page_share(winner.value).text, page_share(random.value).text,
                 winner.range.low > random.range.high ? "That lead is larger than the noise."
                 : winner.range.high < random.range.low
                     ? "The random networks did better, so this search did not help."
                     : "That difference is within the noise, so the search has not shown a gain.");
    }
    fputs("</p>\n", page);
    text_table table = {0};
    text_table_columns(&table, "",
                       NAMES("Network",
                             summary->balanced ? "Balanced accuracy in % (95% range)"
                                               : "Accuracy in % (95% range)",
                             "Parameters", "Genome"));
    add_networks(&table, summary, &summary->finalists, "finalist");
    add_networks(&table, summary, &summary->random_networks, "random");
    text_table_put_html(page, &table);
    text_table_release(&table);
}

static void put_search(FILE *page, const record *run) {
    page_put(page,
             "<h2>The search</h2>\n<p>It tried %s different networks, of which %s failed. Each dot "
             "is one of them, and a line follows the best so far.%s</p>\n",
             grouped(run->summary.trainings).text,
             run->summary.failures ? grouped(run->summary.failures).text : "none",
             has_model(run) ? " They train only briefly, so the final model usually does better."
                            : "");
    put_figure(page, run, figure_progress, "the chart of the search's progress");
    put_finalists(page, &run->summary);
}

static bool put_front_table(FILE *page, const record *run) {
    int count;
    front_line *front = front_csv_read(path_of("%s/front.csv", run->folder).text, &count);
    if (!front)
        return false;
    text_table table = {0};
    bool accuracy = record_has_accuracy(run);
    text_table_columns(&table, "", NAMES("Parameters", accuracy ? "Error" : "Fitness", "Genome"));
    for (const front_line *line = front; line < front + count; line++) {
        text_table_add(&table, grouped(line->parameters));
        text_table_add(&table, accuracy ? phrase_of("%.2f%%", 100 - 100 * line->fitness)
                                        : phrase_of("%g", line->fitness));
        text_table_add_text(&table, line->genome ? line->genome : "");
    }
    text_table_put_html(page, &table);
    text_table_release(&table);
    front_lines_free(front, count);
    return true;
}

static void put_front(FILE *page, const record *run) {
    fputs("<h2>Error against size</h2>\n<p>For each network on the front, the search met no other "
          "that is both as small and as accurate.</p>\n",
          page);
    put_figure(page, run, figure_front, "the chart of error against size");
    if (!put_front_table(page, run))
        page_leave_out(page, "the list of the front");
    if (run->settings.data_source)
        fputs("<p>To train one of them, run <code>crow-nas train GENOME=</code> with its genome, "
              "and the same <code>DATA</code>, <code>WIDTHS</code> and <code>DENSE</code>.</p>\n",
              page);
}

static void put_network(FILE *page, const record *run) {
    page_put(page, "<h2>The network</h2>\n<p>Its genome is <code>%s</code>.", run->summary.genome);
    if (run->summary.parameters > 0)
        page_put(page, " It has %s parameters.", grouped(run->summary.parameters).text);
    const run_settings *settings = &run->settings;
    const bool ours = settings->nodes.count && !settings->table && !settings->genes.count;
    fputs(ours ? " A picture passes the boxes from left to right, each from top to bottom. Every "
                 "blue node is a convolution.</p>\n"
               : "</p>\n",
          page);
    if (ours)
        put_figure(page, run, figure_winner, "the drawing of the network");
}

static void put_use(FILE *page, const record *run) {
    fputs(
        "<h2>Using the model</h2>\n<p>In the folder that holds this report, classify a picture or "
        "a folder of them with:</p>\n<pre>crow-nas predict MODEL=. INPUT=\"my pictures\"</pre>\n"
        "<p>It prints each file's class and probability as CSV. From a checkout, use <code>make "
        "predict</code>, with this folder as <code>MODEL</code>. The weights are in "
        "<code>model.safetensors</code>.",
        page);
    if (file_exists(path_of("%s/model.onnx", run->folder).text))
        fputs(" For your own programs there is <code>model.onnx</code>, with the class names and "
              "the resizing rule in its metadata.",
              page);
    fputs("</p>\n<p>To measure it on other labelled pictures, run:</p>\n<pre>crow-nas score "
          "MODEL=. DATA=\"my labelled pictures\"</pre>\n",
          page);
}

static void put_page(FILE *page, const record *run) {
    phrase title = phrase_of("%s %s", has_model(run) ? "A classifier for" : "A search on",
                             record_data_title(run));
    page_put(page,
             "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport "
             "content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n",
             title.text);
    fprintf(page, "<style>\n%s</style>\n", STYLE_SHEET);
    page_put(page, "<h1>%s</h1>\n", title.text);
    put_result(page, run);
    if (has_model(run)) {
        put_use(page, run);
        page_put_classes(page, run);
        page_put_mistakes(page, run);
        page_put_calibration(page, run);
    }
    if (run->past.track_count && !isnan(run->summary.fitness))
        put_search(page, run);
    if (run->settings.objective == OBJECTIVE_PARETO)
        put_front(page, run);
    if (run->summary.genome)
        put_network(page, run);
    page_put(page,
             "<footer>%s. summary.json and settings.json have the details.</footer>\n</html>\n",
             record_origin(run).text);
}

bool page_write(const record *run, const char *path) {
    if (!run->finished)
        return fail("%s is unfinished; run its command again to finish it", run->folder);
    output out;
    if (!output_open(&out, path))
        return false;
    put_page(out.stream, run);
    return output_commit(&out);
}
