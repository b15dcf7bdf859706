/* The fitness study's table and figure. */
#include <math.h>

#include "paper/study.h"
#include "render/plot.h"
#include "stats/ranks.h"

static const char FITNESS_SCRIPT[] = {
#embed "../../../figures/fitness.gp"
    , 0};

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
        found->networks, record_setting(run, "WIDTHS", "as in the paper").text,
        grouped(run->settings.data.validation).text, record_data_note(run).text);
}

static phrase correlation_of(study_finding finding, int networks) {
    interval bounds = stats_spearman_interval(finding.correlation, networks);
    return isnan(finding.correlation)
               ? (phrase){""}
               : phrase_of("%.2f (%.2f to %.2f)", finding.correlation, bounds.low, bounds.high);
}

bool table_fitness(text_table *table, const record *run) {
    study found;
    if (!study_read(&found, run->folder))
        return false;
    table->title = phrase_of("How well cheap trainings rank networks.");
    table->note = study_note(&found, run);
    phrase_add(&table->note, " Seconds are one training's. Run on: %s.", record_origin(run).text);
    text_table_columns(table, "", NAMES("Recipe", "Seeds", "Seconds", "Top-1 (%)"));
    text_table_columns(table, "Deviation (points)", NAMES("Networks", "Seeds"));
    text_table_columns(table, "Correlation of two seeds", NAMES("Top-1", "Loss"));
    text_table_columns(table, "Correlation with the long training", NAMES("Top-1", "Loss"));
    for (int i = 0; i < found.row_count; i++) {
        const study_row *row = &found.rows[i];
        text_table_add(table, recipe_name(&found, i));
        text_table_add(table, decimal(row->recipe.seeds, 0));
        text_table_add(table, decimal(row->seconds, 1));
        text_table_add(table, percent(row->by_top_1.mean, 1));
        text_table_add(table, percent(row->by_top_1.network_deviation, 2));
        text_table_add(table, percent(row->by_top_1.seed_deviation, 2));
        text_table_add(table, decimal(row->by_top_1.seed_correlation, 2));
        text_table_add(table, decimal(row->by_loss.seed_correlation, 2));
        text_table_add(table, correlation_of(row->by_top_1, found.networks));
        text_table_add(table, correlation_of(row->by_loss, found.networks));
    }
    return true;
}

bool figure_fitness(picture *drawing, const record *run) {
    study found;
    if (!study_read(&found, run->folder))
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
