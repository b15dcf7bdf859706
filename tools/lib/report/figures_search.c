/* The figures of networks, and of any search. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/plot.h"
#include "report/figures.h"
#include "report/network.h"
#include "search/pareto.h"
#include "settings/context.h"

static const char SEARCH_SCRIPT[] = {
#embed "../../../figures/search.gp"
    , 0};
static const char FRONT_SCRIPT[] = {
#embed "../../../figures/front.gp"
    , 0};

constexpr int NARROW_WIDTH = 520;
constexpr int NARROW_HEIGHT = 360;

/* Past MOST_DOTS, an even sample of the networks is drawn, so that the file stays small. */
constexpr int MOST_DOTS = 1500;

bool figure_winner(picture *drawing, const record *run) {
    const char *winner = run->summary.genome;
    if (!winner)
        return fail("%s has no winner yet", run->folder);
    const network_frame frame = settings_frame(&run->settings);
    network_plan plan;
    return plan_of_genome(winner, &frame, &plan) && draw_layers(drawing, &plan);
}

/* Returns the number of networks. */
static int put_tried(FILE *script, const track *of, double scale, int every) {
    int tried = 0;
    double best = NAN;
    for (const visit *move = of->visits; move < of->visits + of->visit_count; move++) {
        if (!move->is_new)
            continue;
        double fitness = scale * move->score[TOP_1];
        if (tried++ % every == 0 || !(fitness <= best))
            PLOT_ROW(script, tried, fitness, best = fmax(best, fitness));
    }
    PLOT_ROW(script, tried, NAN, best);
    return tried;
}

bool figure_progress(picture *drawing, const record *run) {
    const track_set *past = &run->past;
    FILE *script = plot_start(drawing, NARROW_WIDTH, NARROW_HEIGHT, (phrase){""});
    plot_declare_panels(script, past->track_count);
    int every = 1 + run->summary.trainings / MOST_DOTS, last = 0;
    for (int i = 0; i < past->track_count; i++) {
        const track *of = &past->tracks[i];
        plot_name_panel(script, i, of->method, method_title(of->method),
                        !record_has_accuracy(run) ? "Fitness"
                        : run->summary.balanced   ? "Balanced accuracy (%)"
                                                  : "Accuracy in the search (%)");
        plot_start_block(script, phrase_of("tried%d", i + 1).text);
        int tried = put_tried(script, of, record_has_accuracy(run) ? 100 : 1, every);
        plot_end_block(script);
        last = tried > last ? tried : last;
    }
    fprintf(script, "last = %d\n", last);
    return plot_finish(drawing, SEARCH_SCRIPT);
}

static void put_points(FILE *script, const char *name, const pareto_point *points, int count,
                       int every, double scale) {
    plot_start_block(script, name);
    for (int i = 0; i < count; i += every)
        PLOT_ROW(script, points[i].parameters, scale * (1 - points[i].fitness));
    plot_end_block(script);
}

bool figure_front(picture *drawing, const record *run) {
    const track_set *past = &run->past;
    pareto_point *points = allocate(past->rows.count, sizeof *points);
    interval sizes = {NAN, NAN};
    int count = 0;
    for (const track *of = past->tracks; of < past->tracks + past->track_count; of++)
        for (const visit *move = of->visits; move < of->visits + of->visit_count; move++)
            if (move->is_new && move->parameters > 0 && !isnan(move->score[TOP_1])) {
                points[count] = (pareto_point){move->score[TOP_1], move->parameters, count};
                sizes = (interval){fmin(sizes.low, move->parameters),
                                   fmax(sizes.high, move->parameters)};
                count++;
            }
    FILE *script = plot_start(drawing, NARROW_WIDTH, NARROW_HEIGHT, (phrase){""});
    plot_declare_panels(script, 1);
    plot_name_panel(script, 0, past->tracks[0].method, "",
                    record_has_accuracy(run) ? "Error in the search (%)" : "1 - fitness");
    double scale = record_has_accuracy(run) ? 100 : 1;
    put_points(script, "tried", points, count, 1 + count / MOST_DOTS, scale);
    put_points(script, "front", points, pareto_front(points, count), 1, scale);
    fprintf(script, "smallest = %.1f\nlargest = %.1f\n", sizes.low, sizes.high);
    free(points);
    return count ? plot_finish(drawing, FRONT_SCRIPT)
                 : fail("%s has no network with a size and a fitness", past->file.name);
}
