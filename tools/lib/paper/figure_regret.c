#include <math.h>

#include "base/csv.h"
#include "paper/figures.h"
#include "render/plot.h"

static const char REGRET_SCRIPT[] = {
#embed "../../../figures/regret.gp"
    , 0};

/* After the column of trainings, each method has these. They are empty past its last training. */
enum { MEAN, LOW, HIGH, METHOD_COLUMNS };

static bool put_curve(FILE *script, const csv_table *curves, int method) {
    const int first = 1 + method * METHOD_COLUMNS;
    const char *name = csv_column_name(curves, first);
    plot_name_panel(script, method, name, name, "");
    plot_start_block(script, phrase_of("regret%d", method + 1).text);
    for (int row = 0; row < curves->row_count; row++) {
        if (!*csv_text(curves, row, first))
            continue;
        double trainings, regret[METHOD_COLUMNS];
        if (!csv_number(curves, row, 0, &trainings))
            return false;
        for (int column = 0; column < METHOD_COLUMNS; column++)
            if (!csv_number(curves, row, first + column, &regret[column]))
                return false;
        PLOT_ROW(script, trainings, regret[MEAN], regret[LOW], regret[HIGH]);
    }
    plot_end_block(script);
    return true;
}

static bool draw_curves(picture *drawing, csv_table *curves) {
    int trainings;
    if (!csv_find_header(curves, (const char *const[]){"trainings"}, 1, &trainings))
        return false;
    const int methods = curves->header.cell_count / METHOD_COLUMNS;
    if (trainings != 0 || !methods || curves->header.cell_count % METHOD_COLUMNS != 1 ||
        !curves->row_count)
        return fail("%s is not a regret.csv that compare wrote", curves->name);
    FILE *script = plot_start(drawing, 760, 460, (phrase){""});
    plot_declare_panels(script, methods);
    for (int method = 0; method < methods; method++)
        if (!put_curve(script, curves, method))
            return false;

    return plot_finish(drawing, REGRET_SCRIPT);
}

bool figure_regret(picture *drawing, const char *path) {
    csv_table curves;
    if (!csv_read(&curves, path))
        return false;
    const bool drawn = draw_curves(drawing, &curves);
    csv_release(&curves);
    return drawn;
}
