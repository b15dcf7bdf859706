/* The tables of error, cost and size: Tables 7, 9, 10 and 11, and the runs behind them. */
#include <math.h>
#include <string.h>

#include "paper/cited.h"
#include "paper/paper.h"
#include "paper/tables.h"

#define COST_NOTE "Hours are summed over the search's trainings"

static void add_result_columns(text_table *table) {
    text_table_columns(table, "", NAMES("Split"));
    text_table_columns(table, "Error (%)", NAMES("Top-1", "Per-output"));
    text_table_columns(table, "Search cost", NAMES("GPU days", "Hours"));
    text_table_columns(table, "", NAMES("Million parameters"));
}

static void add_cited_result(text_table *table, const csv_table *paper, int row) {
    text_table_add_text(table, "as printed");
    text_table_add_text(table, cited_text(paper, row, "top_1_error"));
    text_table_add_text(table, cited_text(paper, row, "per_output_error"));
    text_table_add_text(table, cited_text(paper, row, "gpu_days"));
    text_table_add_text(table, "");
    text_table_add_text(table, cited_text(paper, row, "million_parameters"));
}

static void add_our_result(text_table *table, const char *split, const double score[MEASURES],
                           double seconds, double parameters) {
    text_table_add_text(table, split);
    text_table_add(table, percent(1 - score[TOP_1], 2));
    text_table_add(table, percent(1 - score[PER_OUTPUT], 2));
    text_table_add_text(table, "");
    text_table_add(table, significant(seconds / 3600));
    text_table_add(table, significant(parameters / 1e6));
}

static void add_final_model(text_table *table, const record *run) {
    double score[MEASURES] = {run->summary.test.top1.value, run->summary.test_per_output};
    add_our_result(table, "test", score, run->summary.cost.search_seconds, run->summary.parameters);
}

static phrase final_model_note(const record *run) {
    phrase note = record_caption(run);
    if (!isnan(run->summary.test.top1.value))
        phrase_add(&note, " The final model trains for %s on all of it, at full size. Run on: %s.",
                   counted(run->summary.final_epochs, "epoch").text, record_origin(run).text);
    return note;
}

static bool compare_systems(text_table *table, const record *run, int number,
                            const char *measure_note) {
    table->number = number;
    table->title = phrase_of("Results on %s%s, beside published systems.", record_data_title(run),
                             record_is_sample(run) ? " (ours on a sample)" : "");
    table->note = phrase_of("The paper's rows, with those it cites for other systems, are copied "
                            "from it. %s A method's best validation score is the best of many "
                            "noisy ones, so it flatters. " COST_NOTE ". %s",
                            measure_note, final_model_note(run).text);
    text_table_columns(table, "", NAMES("Source", "Algorithm"));
    add_result_columns(table);
    csv_table paper = cited_table(number);
    for (int row = 0; row < paper.row_count; row++) {
        text_table_add_text(table, "Paper");
        text_table_add_text(table, cited_text(&paper, row, "algorithm"));
        add_cited_result(table, &paper, row);
    }
    csv_release(&paper);
    for (const track *of = run->past.tracks; of < run->past.tracks + run->past.track_count; of++) {
        text_table_add(table, record_label(run));
        text_table_add(table, phrase_of("%s, best candidate", method_title(of->method)));
        add_our_result(table, "validation", track_winner(of)->score,
                       record_method_seconds(run, of->method), track_winner(of)->parameters);
    }
    text_table_add(table, record_label(run));
    text_table_add_text(table, "Final model");
    add_final_model(table, run);
    return true;
}

#define MANY_CLASSES_NOTE \
    "We take them as top-1: with this many classes, no per-output error can be so large."

bool table_7(text_table *table, const record *run) {
    return compare_systems(table, run, 7,
                           "We infer, and cannot confirm, that its own are per-output.");
}

bool table_9(text_table *table, const record *run) {
    return compare_systems(table, run, 9, MANY_CLASSES_NOTE);
}

bool table_10(text_table *table, const record *run) {
    return compare_systems(table, run, 10, MANY_CLASSES_NOTE);
}

bool table_11(text_table *table, const record *runs, int count) {
    table->number = 11;
    table->title = phrase_of("The best network on each data set.");
    table->note =
        phrase_of("The paper's MNIST and CIFAR-10 errors are per-output, as far as we can "
                  "tell; its two-stage CIFAR-10 row is from its Table 6. " COST_NOTE ".");
    text_table_columns(table, "", NAMES("Experiment", "Source", "Genome"));
    add_result_columns(table);
    csv_table paper = cited_table(11);
    for (const record *run = runs; run < runs + count; run++) {
        int row = cited_row(&paper, record_name(run));
        if (row >= 0) {
            text_table_add_text(table, record_name(run));
            text_table_add_text(table, "Paper");
            text_table_add_text(table, cited_text(&paper, row, "genome"));
            add_cited_result(table, &paper, row);
        }
        text_table_add_text(table, record_name(run));
        text_table_add(table, record_label(run));
        text_table_add_text(table, run->summary.genome);
        add_final_model(table, run);
        if (record_is_sample(run))
            phrase_add(&table->note, " %s", record_data_note(run).text);
    }
    csv_release(&paper);
    return true;
}

static void add_run(text_table *table, const record *run) {
    const run_summary *summary = &run->summary;
    text_table_add_text(table, record_name(run));
    text_table_add(table, record_label(run));
    text_table_add(table, decimal(run->finished ? (double)summary->evaluations : NAN, 0));
    text_table_add(table, decimal(run->finished ? (double)summary->trainings : NAN, 0));
    text_table_add(table, decimal(run->finished ? (double)summary->failures : NAN, 0));
    double seconds = run->summary.cost.search_seconds + run->summary.cost.finalist_seconds +
                     run->summary.cost.final_seconds;
    text_table_add(table, decimal(seconds / 60, 1));
    text_table_add(table, share_with_range(summary->validation.top1));
    text_table_add(table, share_with_range(summary->random.top1));
    text_table_add(table, share_with_range(summary->test.top1));
}

bool table_runs(text_table *table, const record *runs, int count) {
    table->title = phrase_of("The runs behind the figures and tables.");
    table->note =
        phrase_of("Accuracies are top-1 in percent, with 95%% intervals. The winner and "
                  "the random networks are trained alike, with fresh seeds, and scored on "
                  "the validation split. Minutes are summed over all trainings.");
    text_table_columns(table, "",
                       NAMES("Experiment", "Source", "Evaluations", "Trainings", "Failures",
                             "Minutes", "Winner", "Random networks", "Final model, test"));
    for (const record *run = runs; run < runs + count; run++) {
        add_run(table, run);
        if (record_is_sample(run))
            phrase_add(&table->note, " %s", record_data_note(run).text);
    }
    phrase said = {""};
    for (const record *run = runs; run < runs + count; run++) {
        phrase origin = record_origin(run);
        if (run->finished && strcmp(origin.text, said.text) != 0) {
            phrase_add(&table->note, " From %s on: %s.", record_name(run), origin.text);
            said = origin;
        }
    }
    return true;
}
