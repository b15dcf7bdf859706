/* The figures of fitness over the iterations. */
#include <math.h>

#include "paper/cited.h"
#include "paper/figures.h"
#include "paper/paper.h"
#include "render/plot.h"

static const char FLOCK_SCRIPT[] = {
#embed "../../../figures/flock.gp"
    , 0};
static const char RACE_SCRIPT[] = {
#embed "../../../figures/race.gp"
    , 0};

constexpr int PAGE_WIDTH = 900;
constexpr int PANEL_HEIGHT = 320;

#define BARS_NOTE \
    "Bars run from the mean of iteration 0 to each iteration's highest and lowest fitness."

/* Widens `extent` to hold the panel. */
static void put_panel(FILE *script, int index, const track *of, measure by, interval *extent) {
    plot_name_panel(script, index, of->method, method_title(of->method),
                    phrase_of("Validation %s (%%)", measure_name(by)).text);
    plot_start_block(script, phrase_of("panel%d", index + 1).text);
    double baseline = track_describe(of, 0, by).mean;
    for (int iteration = 0; iteration < of->iteration_count; iteration++) {
        description flock = track_describe(of, iteration, by);
        PLOT_ROW(script, iteration, 100 * baseline, 100 * track_best(of, iteration)->score[by],
                 100 * flock.highest, 100 * flock.lowest, 100 * flock.mean);
        *extent = (interval){fmin(extent->low, flock.lowest), fmax(extent->high, flock.highest)};
    }
    plot_end_block(script);
}

static bool draw_beside_paper(picture *drawing, const record *run, int figure, int table) {
    const track *of = record_track(run, "bcsa-dfl");
    if (!of)
        return false;
    FILE *script =
        plot_start(drawing, PAGE_WIDTH, PANEL_HEIGHT + 40,
                   phrase_of("Figure %d. The flock's fitness in each iteration. " BARS_NOTE
                             " " PER_OUTPUT_NOTE " Broken lines are the paper's Table %d. %s",
                             figure, table, record_caption(run).text));
    plot_declare_panels(script, MEASURES);
    interval extent = {NAN, NAN};
    for (measure by = 0; by < MEASURES; by++)
        put_panel(script, by, of, by, &extent);

    csv_table paper = cited_table(table);
    plot_start_block(script, "paper");
    for (int row = 0; row < paper.row_count; row++)
        PLOT_ROW(script, cited_number(&paper, row, "iteration"),
                 100 * cited_number(&paper, row, "memory"),
                 100 * cited_number(&paper, row, "mean"));
    plot_end_block(script);
    csv_release(&paper);
    fprintf(script, "cited = 1\nlast = %d\n", of->iteration_count - 1);
    return plot_finish(drawing, FLOCK_SCRIPT);
}

bool figure_8(picture *drawing, const record *run) {
    return draw_beside_paper(drawing, run, 8, 5);
}

bool figure_9(picture *drawing, const record *run) {
    return draw_beside_paper(drawing, run, 9, 6);
}

static bool draw_flocks(picture *drawing, const record *run, const char *lead) {
    const track_set *past = &run->past;
    FILE *script = plot_start(drawing, PAGE_WIDTH, (past->track_count + 1) / 2 * PANEL_HEIGHT,
                              phrase_of("%s " BARS_NOTE " %s", lead, record_caption(run).text));
    plot_declare_panels(script, past->track_count);
    interval extent = {NAN, NAN};
    for (int i = 0; i < past->track_count; i++)
        put_panel(script, i, &past->tracks[i], TOP_1, &extent);
    if (isfinite(extent.low))
        fprintf(script, "lowest = %.2f\nhighest = %.2f\n", floor(100 * extent.low),
                floor(100 * extent.high) + 1);
    fprintf(script, "cited = 0\nlast = %d\n", past->tracks[0].iteration_count - 1);
    return plot_finish(drawing, FLOCK_SCRIPT);
}

bool figure_12(picture *drawing, const record *run) {
    const track *tracks[PAPER_METHODS];
    return paper_tracks(run, tracks) &&
           draw_flocks(drawing, run, "Figure 12. The four methods, from one initial flock.");
}

bool figure_flocks(picture *drawing, const record *run) {
    return draw_flocks(drawing, run, "The flock's fitness in each iteration.");
}

static void put_passes(FILE *script, const track *const *tracks, int passed) {
    plot_start_block(script, phrase_of("passes%d", passed + 1).text);
    PLOT_ROW(script, 0, NAN);
    for (int method = 0; method < PAPER_METHODS; method++) {
        int iteration = track_passes(tracks[method], track_winner(tracks[passed])->score[TOP_1]);
        if (iteration >= 0)
            PLOT_ROW(script, iteration, 100 * track_best(tracks[method], iteration)->score[TOP_1]);
    }
    plot_end_block(script);
}

bool figure_13(picture *drawing, const record *run) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    FILE *script = plot_start(
        drawing, PAGE_WIDTH, PANEL_HEIGHT + 60,
        phrase_of("Figure 13. The best network so far. A dot on a line marks where that method "
                  "passes the final best of the method of the dot's colour. " PER_OUTPUT_NOTE
                  " Broken lines are the paper's results after 50 iterations, which we infer to be "
                  "per-output. %s",
                  record_caption(run).text));
    csv_table paper = cited_table(8);
    plot_declare_panels(script, PAPER_METHODS);
    for (int method = 0; method < PAPER_METHODS; method++) {
        const track *of = tracks[method];
        plot_name_panel(script, method, of->method, method_title(of->method), "");
        plot_start_block(script, phrase_of("best%d", method + 1).text);
        for (int iteration = 0; iteration < of->iteration_count; iteration++) {
            const double *score = track_best(of, iteration)->score;
            PLOT_ROW(script, iteration, 100 * score[TOP_1], 100 * score[PER_OUTPUT],
                     cited_number(&paper, method, "per_output"));
        }
        plot_end_block(script);
        put_passes(script, tracks, method);
    }
    csv_release(&paper);
    fprintf(script, "last = %d\n", tracks[0]->iteration_count - 1);
    return plot_finish(drawing, RACE_SCRIPT);
}
