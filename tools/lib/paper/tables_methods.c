/* The tables that set the four methods against each other: Tables 8, 13 and 14. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "paper/paper.h"
#include "paper/tables.h"
#include "render/assets.h"

interval best_interval(const record *run, const track *of) {
    return stats_binomial_interval(track_winner(of)->score[TOP_1],
                                   field_integer(run->data, "validation"));
}

static void add_our_race(sheet *table, const record *run, const track *const *tracks, int method) {
    const track *of = tracks[method];
    interval bounds = best_interval(run, of);
    sheet_add(table, record_label(run));
    sheet_text(table, method_title(of->method));
    sheet_add(table, percent(track_winner(of)->score[TOP_1], 2));
    sheet_add(table, phrase_of("%.2f to %.2f", 100 * bounds.low, 100 * bounds.high));
    sheet_add(table, percent(track_winner(of)->score[PER_OUTPUT], 2));
    sheet_add(table, phrase_of("%d", of->best[of->iteration_count - 1] / of->flock));
    for (int other = 0; other < PAPER_METHODS; other++) {
        int iteration = track_passes(of, track_winner(tracks[other])->score[TOP_1]);
        sheet_text(table, other == method ? ""
                          : iteration < 0 ? "never"
                                          : decimal(iteration, 0).text);
    }
}

bool table_8(sheet *table, const record *run) {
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
    sheet_columns(table, "", NAMES("Source", "Method"));
    sheet_columns(table, "Final best",
                  NAMES("Top-1 (%)", "Interval", "Per-output (%)", "Iteration"));
    sheet_columns(table, "Iteration that passes", NAMES("GA", "BCSA", "BCSA-TS", "BCSA-DFL"));
    for (int method = 0; method < PAPER_METHODS; method++)
        add_our_race(table, run, tracks, method);
    csv_table paper = cited_table(8);
    for (int row = 0; row < paper.row_count; row++) {
        sheet_text(table, "Paper");
        sheet_text(table, method_title(cited_text(&paper, row, "method")));
        sheet_text(table, "");
        sheet_text(table, "");
        for (int column = 1; column < paper.header.cell_count; column++)
            sheet_text(table, csv_text(&paper, row, column));
    }
    csv_release(&paper);
    return true;
}

/* The test tells rounding from a difference by the size of its values, so each change gets 1 added:
 * that is the size of the scores that it came from. */
signed_rank compare_changes(const track *later, const track *earlier, measure by) {
    double *first = allocate(later->visit_count, sizeof *first);
    double *second = allocate(later->visit_count, sizeof *second);
    int count = 0;
    for (int index = later->flock; index < later->visit_count; index++) {
        first[count] = 1 + track_change(later, index, by);
        second[count] = 1 + track_change(earlier, index, by);
        count += !isnan(first[count] - second[count]);
    }
    signed_rank test = stats_signed_rank(first, second, count);
    free(first);
    free(second);
    return test;
}

static void add_counts(sheet *table, signed_rank test, double printed_p) {
    (void)printed_p;
    sheet_add(table, decimal(test.higher, 0));
    sheet_add(table, decimal(test.lower, 0));
    sheet_add(table, decimal(test.zeros, 0));
    sheet_add(table, percent((double)test.higher / test.n, 1));
}

static void add_test(sheet *table, signed_rank test, double printed_p) {
    sheet_add(table, decimal(test.n, 0));
    sheet_add(table, decimal(test.w_plus, 1));
    sheet_add(table, decimal(test.w_minus, 1));
    sheet_add(table, decimal(test.z, 4));
    sheet_add(table, significant(test.p));
    sheet_add(table, decimal(printed_p, 4));
    sheet_text(table, test.p >= SIGNIFICANCE ? "no difference shown"
                      : test.z > 0           ? "the latter is better"
                                             : "the former is better");
}

signed_rank cited_test(const csv_table *paper, int row) {
    signed_rank test = {
        .higher = (int)cited_number(paper, row, "better"),
        .lower = (int)cited_number(paper, row, "worse"),
        .w_plus = cited_number(paper, row, "w_plus"),
        .w_minus = cited_number(paper, row, "w_minus"),
    };
    test.n = test.higher + test.lower;
    stats_signed_rank_decide(&test, 0);
    return test;
}

/* For each method against the one before it: our two measures, then the paper. */
static bool add_comparisons(sheet *table, const record *run,
                            void (*add_cells)(sheet *, signed_rank, double)) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    csv_table paper = cited_table(13);
    for (int later = BCSA; later < PAPER_METHODS; later++) {
        phrase pair = phrase_of("%s, %s", method_title(tracks[later - 1]->method),
                                method_title(tracks[later]->method));
        for (measure by = 0; by < MEASURES; by++) {
            sheet_add(table, pair);
            sheet_add(table, record_label(run));
            sheet_text(table, measure_name(by));
            add_cells(table, compare_changes(tracks[later], tracks[later - 1], by), NAN);
        }
        sheet_add(table, pair);
        sheet_text(table, "Paper");
        sheet_text(table, "per-output (inferred)");
        add_cells(table, cited_test(&paper, later - 1), cited_number(&paper, later - 1, "p"));
    }
    csv_release(&paper);
    return true;
}

bool table_13(sheet *table, const record *run) {
    table->number = 13;
    table->title = phrase_of("Changes of fitness, method against method.");
    table->note = phrase_of("Moves are paired by crow and iteration. Better counts the pairs in "
                            "which the latter method's change is the higher; its share leaves out "
                            "the equal ones. %s",
                            record_caption(run).text);
    sheet_columns(table, "",
                  NAMES("Pair", "Source", "Measure", "Better", "Worse", "Equal", "Better (%)"));
    return add_comparisons(table, run, add_counts);
}

bool table_14(sheet *table, const record *run) {
    table->number = 14;
    table->title = phrase_of("Wilcoxon's signed-rank test on the pairs of Table 13.");
    table->note = phrase_of("Equal pairs are dropped, and p is two-sided. In the paper's rows, Z "
                            "and p are computed from its W+ by its Eq. 7. The test takes the moves "
                            "of one run as independent, which they are not. %s",
                            record_caption(run).text);
    sheet_columns(table, "",
                  NAMES("Pair", "Source", "Measure", "n", "W+", "W-", "Z", "p", "p as printed",
                        "At the 5% level"));
    return add_comparisons(table, run, add_test);
}
