/* The tables that list a history: Tables 5, 6 and 12. */
#include <math.h>

#include "paper/cited.h"
#include "paper/paper.h"
#include "paper/tables.h"

constexpr int PLACES = 4;

static phrase our_group(const record *run, measure by) {
    return phrase_of("%s, %s", record_label(run).text, measure_name(by));
}

static void add_iteration(text_table *table, const track *of, int iteration, measure by) {
    bool reached = iteration < of->iteration_count;
    description flock = reached ? track_describe(of, iteration, by) : stats_describe(nullptr, 0);
    text_table_add(table, decimal(reached ? track_best(of, iteration)->score[by] : NAN, PLACES));
    text_table_add(table, decimal(flock.highest, PLACES));
    text_table_add(table, decimal(flock.lowest, PLACES));
    text_table_add(table, decimal(flock.mean, PLACES));
    text_table_add(table, decimal(flock.deviation, PLACES));
}

static void add_cited_row(text_table *table, const csv_table *paper, int key) {
    int row = cited_row(paper, decimal(key, 0).text);
    for (int column = 1; column < paper->header.cell_count; column++) {
        double value;
        bool given = row >= 0 && csv_number(paper, row, column, &value);
        text_table_add(table, decimal(given ? value : NAN, PLACES));
    }
}

static bool list_iterations(text_table *table, const record *run, int number) {
    const track *of = record_track(run, "bcsa-dfl");
    if (!of)
        return false;
    table->number = number;
    table->title =
        phrase_of("Fitness in each iteration on %s, with two stages.", record_data_title(run));
    table->note = phrase_of("Memory is the best network so far; the rest describe the flock. Ours "
                            "are on the validation split. " PER_OUTPUT_NOTE " %s",
                            record_caption(run).text);
    const char *const *names = NAMES("Memory", "Max", "Min", "Mean", "SD");
    text_table_columns(table, "", NAMES("Iteration"));
    for (measure by = 0; by < MEASURES; by++)
        text_table_columns(table, our_group(run, by).text, names);
    text_table_columns(table, "Paper, per-output", names);

    csv_table paper = cited_table(number);
    double last =
        fmax(of->iteration_count - 1, cited_number(&paper, paper.row_count - 1, "iteration"));
    for (int iteration = 0; iteration <= (int)last; iteration++) {
        if (iteration >= of->iteration_count && cited_row(&paper, decimal(iteration, 0).text) < 0)
            continue;
        text_table_add(table, decimal(iteration, 0));
        for (measure by = 0; by < MEASURES; by++)
            add_iteration(table, of, iteration, by);
        add_cited_row(table, &paper, iteration);
    }
    csv_release(&paper);
    return true;
}

bool table_5(text_table *table, const record *run) {
    return list_iterations(table, run, 5);
}

bool table_6(text_table *table, const record *run) {
    return list_iterations(table, run, 6);
}

bool table_12(text_table *table, const record *run) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    int last = tracks[GA]->iteration_count - 1, flock = tracks[GA]->flock;
    table->number = 12;
    table->title = phrase_of("Each crow's change of fitness in the last iteration.");
    table->note = phrase_of("Ours is iteration %d, and the paper's 20. Its crows are not ours, so "
                            "compare columns and not rows. " PER_OUTPUT_NOTE " %s",
                            last, record_caption(run).text);
    const char *const *names = NAMES("GA", "BCSA", "BCSA-TS", "BCSA-DFL");
    text_table_columns(table, "", NAMES("Crow"));
    for (measure by = 0; by < MEASURES; by++)
        text_table_columns(table, our_group(run, by).text, names);
    text_table_columns(table, "Paper, per-output (inferred)", names);

    csv_table paper = cited_table(12);
    for (int place = 0; place < flock || place < paper.row_count; place++) {
        text_table_add(table, decimal(place, 0));
        for (measure by = 0; by < MEASURES; by++)
            for (int method = 0; method < PAPER_METHODS; method++) {
                double change =
                    place < flock ? track_change(tracks[method], last * flock + place, by) : NAN;
                text_table_add(table, decimal(change, PLACES));
            }
        add_cited_row(table, &paper, place);
    }
    csv_release(&paper);
    return true;
}
