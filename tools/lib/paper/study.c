#include "paper/study.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/assets.h"
#include "render/plot.h"
#include "settings/layout.h"
#include "stats/ranks.h"

ASSET(FITNESS_SCRIPT, "figures/fitness.gp");

/* An analysis of variance: two-way where the networks share their seeds, else one-way. */
static void split_variance(study_finding *finding, const double *scores, int seeds, int networks,
                           bool own_seeds) {
    double *means = allocate(networks, sizeof *means), squares = 0;
    for (int network = 0; network < networks; network++)
        means[network] = gsl_stats_mean(scores + network, networks, seeds);
    for (const double *row = scores; row < scores + (size_t)seeds * networks; row += networks) {
        double shared = own_seeds ? 0 : gsl_stats_mean(row, 1, networks) - finding->mean;
        for (int network = 0; network < networks; network++)
            squares += pow(row[network] - means[network] - shared, 2);
    }
    double noise = squares / ((seeds - 1) * (own_seeds ? networks : networks - 1));
    finding->seed_deviation = sqrt(noise);
    finding->network_deviation =
        sqrt(fmax(0, gsl_stats_variance(means, 1, networks) - noise / seeds));
    free(means);
}

study_finding study_analyse(const double *scores, const double *truth, int seeds, int networks,
                            bool own_seeds) {
    const double *end = scores + (size_t)seeds * networks;
    study_finding finding = {gsl_stats_mean(scores, 1, end - scores), NAN, NAN, 0, 0};
    if (seeds > 1)
        split_variance(&finding, scores, seeds, networks, own_seeds);
    for (const double *row = scores; row < end; row += networks) {
        finding.correlation += stats_spearman(row, truth, networks) / seeds;
        for (const double *other = scores; other < row; other += networks)
            finding.seed_correlation += stats_spearman(row, other, networks);
    }
    finding.seed_correlation /= seeds * (seeds - 1) / 2.0;
    return finding;
}

enum { ACCURACY, LOSS, SECONDS, IMAGES, EPOCHS, SIDE, SEED, NUMBERS, GENOME = NUMBERS, COLUMNS };

typedef struct {
    study_recipe recipe;
    double seconds; /* of one training */
    study_finding by_top_1, by_loss;
} study_row;

typedef struct {
    study_row rows[MAX_STUDY_RECIPES];
    int row_count, networks;
} study;

/* Fills (NUMBERS, trainings). The loss is negated, so that higher is better throughout. */
static bool read_numbers(double *numbers, const csv_table *list, csv_table *done) {
    static const char *const HEADER[COLUMNS] = {"accuracy", "loss",       "seconds", "images",
                                                "epochs",   "image_size", "seed",    "genome"};
    int columns[COLUMNS], count = list->row_count;
    if (!csv_find_header(done, HEADER, COLUMNS, columns))
        return false;
    if (done->row_count != count)
        return fail("%s has %d of the %d trainings in %s; run the study to its end", done->name,
                    done->row_count, count, list->name);
    for (int row = 0; row < count; row++) {
        if (strcmp(csv_text(done, row, columns[GENOME]),
                   csv_text(list, row, csv_column(list, "genome"))) != 0)
            return fail("%s is not the result of %s; run the study again", done->name, list->name);
        for (int i = 0; i < NUMBERS; i++)
            if (!csv_number(done, row, columns[i], &numbers[i * count + row]))
                return fail("%s; the study needs every training to succeed", failure());
        numbers[LOSS * count + row] *= -1;
    }
    return true;
}

/* The number of rows from `start` on whose first `depth` columns are the same. */
static int run_length(const csv_table *list, const int *columns, int depth, int start) {
    int end = start;
    for (; end < list->row_count; end++)
        for (int i = 0; i < depth; i++)
            if (strcmp(csv_text(list, end, columns[i]), csv_text(list, start, columns[i])) != 0)
                return end - start;
    return end - start;
}

static bool analyse(study *found, const csv_table *list, const int *columns, const double *all) {
    size_t count = list->row_count;
    int networks = found->networks = run_length(list, columns, 2, 0);
    if (networks < 2 || networks > MAX_STUDY_NETWORKS)
        return fail("%s lists %d networks, which makes no study", list->name, networks);
    double truth[MAX_STUDY_NETWORKS];
    int long_seeds = run_length(list, columns, 1, 0) / networks;
    for (int network = 0; network < networks; network++)
        truth[network] = gsl_stats_mean(all + ACCURACY * count + network, networks, long_seeds);
    for (int start = 0, length; start < list->row_count; start += length) {
        length = run_length(list, columns, 1, start);
        if (length % networks || found->row_count == MAX_STUDY_RECIPES)
            return fail("%s, line %d: not a list that plan-study wrote", list->name,
                        list->rows[start].line);
        const double *at = all + start;
        int seeds = length / networks;
        bool own = at[SEED * count] != at[SEED * count + 1];
        found->rows[found->row_count++] = (study_row){
            {(int)at[IMAGES * count], at[EPOCHS * count], (int)at[SIDE * count], seeds, own},
            gsl_stats_mean(at + SECONDS * count, 1, length),
            study_analyse(at + ACCURACY * count, truth, seeds, networks, own),
            study_analyse(at + LOSS * count, truth, seeds, networks, own),
        };
    }
    found->rows[0].by_top_1.correlation = found->rows[0].by_loss.correlation = NAN;
    return true;
}

static bool study_read(study *found, const record *run) {
    *found = (study){0};
    csv_table list, done = {0};
    int columns[3];
    bool read = csv_read(&list, path_of("%s/list.csv", run->folder).text) &&
                csv_find_header(&list, NAMES("recipe", "repeat", "genome"), 3, columns) &&
                csv_read(&done, path_of("%s/trainings.csv", run->folder).text);
    double *numbers = allocate(list.row_count, NUMBERS * sizeof *numbers);
    read = read && read_numbers(numbers, &list, &done) && analyse(found, &list, columns, numbers);
    free(numbers);
    csv_release(&list);
    csv_release(&done);
    return read;
}

static phrase recipe_name(const study *found, int row) {
    const study_recipe *recipe = &found->rows[row].recipe;
    return phrase_of("%s%g x %s at %d px%s", row ? "" : "Long: ", recipe->epochs,
                     grouped(recipe->images).text, recipe->side,
                     recipe->own_seeds ? ", own seeds" : "");
}

static phrase study_note(const study *found, const record *run) {
    return phrase_of(
        "%d random networks (widths %s), scored on %s validation images. A recipe is "
        "epochs x images at an image side. All networks share each seed, and so their "
        "batches, unless it says own seeds. Correlations are Spearman's, for one "
        "training of each network, with 95%% intervals. The deviation between networks "
        "has the seeds' noise taken out. %s",
        found->networks, field_text(run->settings, "WIDTHS"),
        grouped(field_number(run->data, "validation")).text, record_data_note(run).text);
}

static phrase correlation_of(study_finding finding, int networks) {
    interval bounds = stats_spearman_interval(finding.correlation, networks);
    return isnan(finding.correlation)
               ? (phrase){""}
               : phrase_of("%.2f (%.2f to %.2f)", finding.correlation, bounds.low, bounds.high);
}

bool table_fitness(sheet *table, const record *run) {
    study found;
    if (!study_read(&found, run))
        return false;
    table->title = phrase_of("How well cheap trainings rank networks.");
    table->note = study_note(&found, run);
    phrase_add(&table->note, " Seconds are one training's. Run on: %s.", record_origin(run).text);
    sheet_columns(table, "", NAMES("Recipe", "Seeds", "Seconds", "Top-1 (%)"));
    sheet_columns(table, "Deviation (points)", NAMES("Networks", "Seeds"));
    sheet_columns(table, "Correlation of two seeds", NAMES("Top-1", "Loss"));
    sheet_columns(table, "Correlation with the long training", NAMES("Top-1", "Loss"));
    for (int i = 0; i < found.row_count; i++) {
        const study_row *row = &found.rows[i];
        sheet_add(table, recipe_name(&found, i));
        sheet_add(table, decimal(row->recipe.seeds, 0));
        sheet_add(table, decimal(row->seconds, 1));
        sheet_add(table, percent(row->by_top_1.mean, 1));
        sheet_add(table, percent(row->by_top_1.network_deviation, 2));
        sheet_add(table, percent(row->by_top_1.seed_deviation, 2));
        sheet_add(table, decimal(row->by_top_1.seed_correlation, 2));
        sheet_add(table, decimal(row->by_loss.seed_correlation, 2));
        sheet_add(table, correlation_of(row->by_top_1, found.networks));
        sheet_add(table, correlation_of(row->by_loss, found.networks));
    }
    return true;
}

bool figure_fitness(picture *drawing, const record *run) {
    study found;
    if (!study_read(&found, run))
        return false;
    FILE *script = plot_start(drawing, 900, 110 + 38 * found.row_count, study_note(&found, run));
    fprintf(script, "rows = %d\narray name[rows]\n", found.row_count);
    for (int i = 0; i < found.row_count; i++)
        plot_text(script, phrase_of("name[%d]", i + 1).text, recipe_name(&found, i).text);
    plot_start_block(script, "fitnesses");
    for (int i = 0; i < found.row_count; i++) {
        study_finding top = found.rows[i].by_top_1, loss = found.rows[i].by_loss;
        interval of_top = stats_spearman_interval(top.correlation, found.networks);
        interval of_loss = stats_spearman_interval(loss.correlation, found.networks);
        PLOT_ROW(script, i + 1, top.correlation, of_top.low, of_top.high, loss.correlation,
                 of_loss.low, of_loss.high, 100 * top.network_deviation, 100 * top.seed_deviation);
    }
    plot_end_block(script);
    return plot_finish(drawing, FITNESS_SCRIPT);
}
