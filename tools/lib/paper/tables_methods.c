/* Table 8, which sets the four methods' best networks against each other. */
#include "paper/cited.h"
#include "paper/paper.h"
#include "paper/tables.h"

interval best_interval(const record *run, const track *of) {
    return stats_binomial_interval(track_winner(of)->score[TOP_1], run->settings.data.validation);
}

static void add_our_race(text_table *table, const record *run, const track *const *tracks,
                         int method) {
    const track *of = tracks[method];
    interval bounds = best_interval(run, of);
    text_table_add(table, record_label(run));
    text_table_add_text(table, method_title(of->method));
    text_table_add(table, percent(track_winner(of)->score[TOP_1], 2));
    text_table_add(table, phrase_of("%.2f to %.2f", 100 * bounds.low, 100 * bounds.high));
    text_table_add(table, percent(track_winner(of)->score[PER_OUTPUT], 2));
    text_table_add(table, phrase_of("%d", of->best[of->iteration_count - 1] / of->flock));
    for (int other = 0; other < PAPER_METHODS; other++) {
        int iteration = track_passes(of, track_winner(tracks[other])->score[TOP_1]);
        text_table_add_text(table, other == method ? ""
                                   : iteration < 0 ? "never"
                                                   : decimal(iteration, 0).text);
    }
}

bool table_8(text_table *table, const record *run) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    table->number = 8;
    table->title = phrase_of("When each method passes each other's final best.");
    table->note =
        phrase_of("The interval (95%%) counts only the sampling of validation images; the "
                  "luck of a training's seed comes on top. The paper's figures are after "
                  "50 iterations, and we infer that they are per-output. %s",
                  record_caption(run).text);
    text_table_columns(table, "", NAMES("Source", "Method"));
    text_table_columns(table, "Final best",
                       NAMES("Top-1 (%)", "Interval", "Per-output (%)", "Iteration"));
    text_table_columns(table, "Iteration that passes", NAMES("GA", "BCSA", "BCSA-TS", "BCSA-DFL"));
    for (int method = 0; method < PAPER_METHODS; method++)
        add_our_race(table, run, tracks, method);
    csv_table paper = cited_table(8);
    for (int row = 0; row < paper.row_count; row++) {
        text_table_add_text(table, "Paper");
        text_table_add_text(table, method_title(cited_text(&paper, row, "method")));
        text_table_add_text(table, "");
        text_table_add_text(table, "");
        for (int column = 1; column < paper.header.cell_count; column++)
            text_table_add_text(table, csv_text(&paper, row, column));
    }
    csv_release(&paper);
    return true;
}
