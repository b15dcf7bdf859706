/* Tables 13 and 14, which set each method's changes of fitness against the method's before it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "paper/cited.h"
#include "paper/paper.h"
#include "paper/tables.h"
#include "stats/pairs.h"
#include "stats/signed_rank_json.h"

/* The test tells rounding from a difference by the size of its values, so each change gets 1 added:
 * that is the size of the scores that it came from. */
static paired_sample pair_changes(const track *later, const track *earlier, measure by) {
    paired_sample pairs = {.first = allocate(later->visit_count, sizeof *pairs.first),
                           .second = allocate(later->visit_count, sizeof *pairs.second)};
    for (int index = later->flock; index < later->visit_count; index++) {
        pairs.first[pairs.count] = 1 + track_change(later, index, by);
        pairs.second[pairs.count] = 1 + track_change(earlier, index, by);
        pairs.count += !isnan(pairs.first[pairs.count] - pairs.second[pairs.count]);
    }
    return pairs;
}

signed_rank compare_changes(const track *later, const track *earlier, measure by) {
    paired_sample pairs = pair_changes(later, earlier, by);
    signed_rank test = stats_signed_rank(pairs.first, pairs.second, pairs.count);
    pairs_release(&pairs);
    return test;
}

static phrase test_name(int later, measure by) {
    return phrase_of("%s.%s", PAPER_METHOD_NAMES[later], measure_name(by));
}

static void add_pairs(text_table *table, paired_sample pairs) {
    text_table_columns(table, "", NAMES("later", "earlier"));
    for (int pair = 0; pair < pairs.count; pair++) {
        text_table_add(table, phrase_of("%.17g", pairs.first[pair]));
        text_table_add(table, phrase_of("%.17g", pairs.second[pair]));
    }
    pairs_release(&pairs);
}

bool table_pairs(text_table *table, const record *run, const char *name) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    table->title = phrase_of("The pairs of the test %s.", name);
    table->note = phrase_of("Each value is 1 plus a crow's change of fitness in one iteration.");
    for (int later = BCSA; later < PAPER_METHODS; later++)
        for (measure by = 0; by < MEASURES; by++)
            if (strcmp(name, test_name(later, by).text) == 0) {
                add_pairs(table, pair_changes(tracks[later], tracks[later - 1], by));
                return true;
            }
    return fail("Table 14 has no test '%s'; --help says how they are named", name);
}

static void add_counts(text_table *table, signed_rank test, double) {
    text_table_add(table, decimal(test.higher, 0));
    text_table_add(table, decimal(test.lower, 0));
    text_table_add(table, decimal(test.zeros, 0));
    text_table_add(table, percent((double)test.higher / test.n, 1));
}

static void add_test(text_table *table, signed_rank test, double printed_p) {
    text_table_add(table, decimal(test.n, 0));
    text_table_add(table, decimal(test.w_plus, 1));
    text_table_add(table, decimal(test.w_minus, 1));
    text_table_add(table, decimal(test.z, 4));
    text_table_add(table, significant(test.p));
    text_table_add(table, decimal(printed_p, 4));
    text_table_add_text(table, test.p >= SIGNIFICANCE ? "no difference shown"
                               : test.z > 0           ? "the latter is better"
                                                      : "the former is better");
}

/* A row of the cited Tables 13 and 14, with the Z and p that follow from its rank sums. */
static signed_rank cited_test(const csv_table *paper, int row) {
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
static bool add_comparisons(text_table *table, const record *run, const char *test_folder,
                            void (*add_cells)(text_table *, signed_rank, double)) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    signed_rank tests[PAPER_METHODS][MEASURES];
    for (int later = BCSA; later < PAPER_METHODS; later++)
        for (measure by = 0; by < MEASURES; by++)
            if (!test_folder)
                tests[later][by] = compare_changes(tracks[later], tracks[later - 1], by);
            else if (!signed_rank_read(
                         &tests[later][by],
                         path_of("%s/%s.json", test_folder, test_name(later, by).text).text))
                return false;
    csv_table paper = cited_table(13);
    for (int later = BCSA; later < PAPER_METHODS; later++) {
        phrase pair = phrase_of("%s, %s", method_title(tracks[later - 1]->method),
                                method_title(tracks[later]->method));
        for (measure by = 0; by < MEASURES; by++) {
            text_table_add(table, pair);
            text_table_add(table, record_label(run));
            text_table_add_text(table, measure_name(by));
            add_cells(table, tests[later][by], NAN);
        }
        text_table_add(table, pair);
        text_table_add_text(table, "Paper");
        text_table_add_text(table, "per-output (inferred)");
        add_cells(table, cited_test(&paper, later - 1), cited_number(&paper, later - 1, "p"));
    }
    csv_release(&paper);
    return true;
}

bool table_13(text_table *table, const record *run) {
    table->number = 13;
    table->title = phrase_of("Changes of fitness, method against method.");
    table->note = phrase_of("Moves are paired by crow and iteration. Better counts the pairs in "
                            "which the latter method's change is the higher; its share leaves out "
                            "the equal ones. %s",
                            record_caption(run).text);
    text_table_columns(
        table, "", NAMES("Pair", "Source", "Measure", "Better", "Worse", "Equal", "Better (%)"));
    return add_comparisons(table, run, nullptr, add_counts);
}

bool table_14(text_table *table, const record *run, const char *test_folder) {
    table->number = 14;
    table->title = phrase_of("Wilcoxon's signed-rank test on the pairs of Table 13.");
    table->note = phrase_of("Equal pairs are dropped, and p is two-sided. In the paper's rows, Z "
                            "and p are computed from its W+ by its Eq. 7. The test takes the moves "
                            "of one run as independent, which they are not. %s",
                            record_caption(run).text);
    text_table_columns(table, "",
                       NAMES("Pair", "Source", "Measure", "n", "W+", "W-", "Z", "p", "p as printed",
                             "At the 5% level"));
    return add_comparisons(table, run, test_folder, add_test);
}
