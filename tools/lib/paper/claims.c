/* The paper's claims, each with a verdict that follows from the record by a fixed rule. */
#include <math.h>
#include <string.h>

#include "paper/cited.h"
#include "paper/paper.h"
#include "paper/tables.h"

#define UNDECIDED "can't be decided at this budget"

static void add_claim(text_table *table, const record *run, phrase claim, phrase paper, phrase ours,
                      const char *verdict) {
    text_table_add(table, claim);
    text_table_add(table, phrase_of("make %s BUDGET=%s", record_name(run), record_budget(run)));
    text_table_add(table, paper);
    text_table_add(table, phrase_of("%s%s", run->finished ? ours.text : "partial run",
                                    record_is_sample(run) ? " (data sample)" : ""));
    text_table_add_text(table, run->finished ? verdict : "can't be decided yet");
}

/* Less training can only do worse, so a reduced budget may confirm an error but not refute it. */
static void add_error_claim(text_table *table, const record *run, const csv_table *paper, int row) {
    double per_output = cited_number(paper, row, "per_output_error");
    measure by = isnan(per_output) ? TOP_1 : PER_OUTPUT;
    double claimed = by == TOP_1 ? cited_number(paper, row, "top_1_error") : per_output;
    double errors[MEASURES] = {100 * (1 - run->summary.test.top1.value),
                               100 * (1 - run->summary.test_per_output)};
    const char *verdict = record_is_full(run) && !isnan(errors[by]) ? "fails" : UNDECIDED;
    if (errors[by] <= claimed && !record_is_sample(run))
        verdict = by == TOP_1                ? "holds"
                  : errors[TOP_1] <= claimed ? "holds in both measures"
                                             : "holds per-output; not reached as top-1";
    add_claim(table, run,
              phrase_of("Error on %s with nodes %s", record_data_title(run),
                        record_setting(run, "NODES", "").text),
              phrase_of("%.2f%% %s", claimed, measure_name(by)),
              phrase_of("%.2f%% per-output, %.2f%% top-1", errors[PER_OUTPUT], errors[TOP_1]),
              verdict);
}

static void add_best_claim(text_table *table, const record *run, const track *later,
                           const track *earlier, const csv_table *paper) {
    interval high = best_interval(run, later), low = best_interval(run, earlier);
    add_claim(table, run,
              phrase_of("%s finds a better network than %s", method_title(later->method),
                        method_title(earlier->method)),
              phrase_of("%s%% against %s%% per-output",
                        cited_text(paper, cited_row(paper, later->method), "per_output"),
                        cited_text(paper, cited_row(paper, earlier->method), "per_output")),
              phrase_of("%.2f%% against %.2f%% top-1, each +/- %.1f",
                        100 * track_winner(later)->score[TOP_1],
                        100 * track_winner(earlier)->score[TOP_1], 50 * (high.high - high.low)),
              high.low > low.high   ? "holds in this run"
              : high.high < low.low ? "fails in this run"
                                    : UNDECIDED ": within the noise");
}

static void add_test_claim(text_table *table, const record *run, const track *later,
                           const track *earlier, const csv_table *paper) {
    int row = cited_row(paper, earlier->method);
    signed_rank test = compare_changes(later, earlier, TOP_1);
    add_claim(table, run,
              phrase_of("%s's moves gain more than %s's", method_title(later->method),
                        method_title(earlier->method)),
              phrase_of("Z = %s", cited_text(paper, row, "z")),
              phrase_of("Z = %.3f, p = %s", test.z, significant(test.p).text),
              test.p >= SIGNIFICANCE ? "not found in this run"
              : test.z > 0           ? "holds in this run"
                                     : "fails in this run");
}

static void add_speed_claim(text_table *table, const record *run, const track *const *tracks,
                            const csv_table *paper) {
    int iteration = track_passes(tracks[BCSA_DFL], track_winner(tracks[GA])->score[TOP_1]);
    bool apart = best_interval(run, tracks[BCSA_DFL]).low > best_interval(run, tracks[GA]).high;
    double claimed = cited_number(paper, BCSA_DFL, "ga");
    add_claim(table, run, phrase_of("BCSA-DFL soon passes GA's final best"),
              phrase_of("in iteration %g", claimed),
              iteration < 0 ? phrase_of("never") : phrase_of("in iteration %d", iteration),
              apart && iteration <= claimed ? "holds in this run"
              : record_is_full(run)         ? "not found in this run"
                                            : UNDECIDED);
}

static void add_method_claims(text_table *table, const record *run, const track *const *tracks) {
    csv_table bests = cited_table(8), tests = cited_table(13);
    for (int later = BCSA; later < PAPER_METHODS; later++)
        add_best_claim(table, run, tracks[later], tracks[later - 1], &bests);
    add_speed_claim(table, run, tracks, &bests);
    for (int later = BCSA; later < PAPER_METHODS; later++)
        add_test_claim(table, run, tracks[later], tracks[later - 1], &tests);
    csv_release(&bests);
    csv_release(&tests);
}

/* Best first, with = between methods whose best networks score the same. */
static phrase order_of_methods(const track_set *past) {
    phrase order = {""};
    for (double above = INFINITY, next;; above = next) {
        next = -INFINITY;
        for (int i = 0; i < past->track_count; i++) {
            double best = track_winner(&past->tracks[i])->score[TOP_1];
            next = best < above && best > next ? best : next;
        }
        if (isinf(next))
            return order;
        const char *joint = *order.text ? " > " : "";
        for (int i = 0; i < past->track_count; i++)
            if (track_winner(&past->tracks[i])->score[TOP_1] == next) {
                phrase_add(&order, "%s%s", joint, method_title(past->tracks[i].method));
                joint = " = ";
            }
    }
}

bool table_claims(text_table *table, const record *runs, int count) {
    table->title = phrase_of("The paper's claims, and what our runs say.");
    table->note =
        phrase_of("Our errors are the final model's, on the test split. The methods' best "
                  "networks are scored on the validation split, with the 95%% margin "
                  "that its size alone gives.");
    text_table_columns(table, "", NAMES("Claim", "Command", "Paper", "Ours", "Verdict"));
    csv_table paper = cited_table(11);
    for (const record *run = runs; run < runs + count; run++)
        if (cited_row(&paper, record_name(run)) >= 0)
            add_error_claim(table, run, &paper, cited_row(&paper, record_name(run)));
    csv_release(&paper);
    for (const record *run = runs; run < runs + count; run++) {
        const track *tracks[PAPER_METHODS];
        if (strcmp(record_name(run), "cifar10-3stage") != 0 || !paper_tracks(run, tracks))
            continue;
        add_method_claims(table, run, tracks);
        phrase_add(&table->note,
                   " By their best networks the methods came out as %s; the paper "
                   "has BCSA-DFL > BCSA-TS > BCSA > GA.",
                   order_of_methods(&run->past).text);
    }
    return true;
}
