/* The figures of the fixed and the dynamic flight length. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "paper/figures.h"
#include "paper/paper.h"
#include "render/plot.h"
#include "search/flight.h"

static const char RANGE_SCRIPT[] = {
#embed "../../../figures/flight-range.gp"
    , 0};
static const char FLIGHTS_SCRIPT[] = {
#embed "../../../figures/flights.gp"
    , 0};
static const char GAINS_SCRIPT[] = {
#embed "../../../figures/gains.gp"
    , 0};

constexpr int THREE_STAGE_GENES = 19;
constexpr int FEWEST_FOR_INTERVAL = 5;

bool figure_7(picture *drawing) {
    FILE *script = plot_start(
        drawing, 560, 380,
        phrase_of("Figure 7. The flight range for a genome of L = %d bits. The dynamic one is "
                  "Eq. 6 as the authors' code has it: round(sqrt(L h - 9)) at distance h, held "
                  "between 2 and L. A flight is 0 to range - 1 bits long. Computed, so no budget "
                  "applies.",
                  THREE_STAGE_GENES));
    fprintf(script, "genes = %d\n", THREE_STAGE_GENES);
    plot_start_block(script, "ranges");
    for (int distance = 1; distance <= THREE_STAGE_GENES; distance++)
        PLOT_ROW(script, distance, THREE_STAGE_GENES, flight_range(THREE_STAGE_GENES, distance));
    plot_end_block(script);
    return plot_finish(drawing, RANGE_SCRIPT);
}

static int gene_count(const track *of) {
    int genes = 0;
    for (const char *letter = of->visits[0].genome; *letter; letter++)
        genes += *letter != '-';
    return genes;
}

static void put_flights(FILE *script, int number, const track *of) {
    int counts[MAX_GENES + 1][MAX_GENES + 1] = {{0}}; /* (distance, length flown) */
    double flights[MAX_GENES + 1] = {0}, flown[MAX_GENES + 1] = {0};
    for (const visit *move = of->visits; move < of->visits + of->visit_count; move++)
        if (move->flew) {
            counts[move->distance][move->flight_length]++;
            flights[move->distance]++;
            flown[move->distance] += move->flight_length;
        }
    plot_start_block(script, phrase_of("flights%d", number).text);
    PLOT_ROW(script, 0, NAN, 0);
    for (int distance = 0; distance <= MAX_GENES; distance++)
        for (int length = 0; length <= MAX_GENES; length++)
            if (counts[distance][length])
                PLOT_ROW(script, distance, length, counts[distance][length]);
    plot_end_block(script);
    plot_start_block(script, phrase_of("means%d", number).text);
    for (int distance = 0; distance <= MAX_GENES; distance++)
        PLOT_ROW(script, distance, flown[distance] / flights[distance]);
    plot_end_block(script);
}

/* In points. Too few flights for an interval that means anything get none. */
static description gain_at(const track *of, int distance, measure by) {
    double *gains = allocate(of->visit_count, sizeof *gains);
    int count = 0;
    for (int index = of->flock; index < of->visit_count; index++) {
        gains[count] = 100 * track_change(of, index, by);
        count += of->visits[index].flew && of->visits[index].distance == distance &&
                 !isnan(gains[count]);
    }
    description gain = stats_describe(gains, count);
    if (count < FEWEST_FOR_INTERVAL)
        gain.mean_interval = (interval){gain.mean, gain.mean};
    free(gains);
    return gain;
}

static void put_gains(FILE *script, int number, const track *of) {
    plot_start_block(script, phrase_of("gains%d", number).text);
    for (int distance = 0; distance <= gene_count(of); distance++) {
        description top = gain_at(of, distance, TOP_1), outputs = gain_at(of, distance, PER_OUTPUT);
        PLOT_ROW(script, distance, top.mean, top.mean_interval.low, top.mean_interval.high,
                 outputs.mean, outputs.mean_interval.low, outputs.mean_interval.high);
    }
    plot_end_block(script);
}

/* The two methods that differ in their flight range alone. */
static bool draw_fixed_and_dynamic(picture *drawing, const record *run, const char *lead,
                                   void (*put_data)(FILE *, int, const track *), const char *plot) {
    const track *tracks[PAPER_METHODS];
    if (!paper_tracks(run, tracks))
        return false;
    FILE *script = plot_start(
        drawing, 900, 400,
        phrase_of("%s Moves to a random genome are left out. %s", lead, record_caption(run).text));
    plot_declare_panels(script, 2);
    for (int i = 0; i < 2; i++) {
        const track *of = tracks[BCSA_TS + i];
        plot_name_panel(
            script, i, of->method,
            phrase_of("%s range (%s)", i ? "Dynamic" : "Fixed", method_title(of->method)).text, "");
        put_data(script, i + 1, of);
    }
    fprintf(script, "genes = %d\n", gene_count(tracks[BCSA_TS]));
    return plot_finish(drawing, plot);
}

bool figure_10(picture *drawing, const record *run) {
    return draw_fixed_and_dynamic(drawing, run,
                                  "Figure 10. How far crows flew, by their distance to the target.",
                                  put_flights, FLIGHTS_SCRIPT);
}

bool figure_11(picture *drawing, const record *run) {
    return draw_fixed_and_dynamic(
        drawing, run,
        "Figure 11. The change of a crow's validation fitness in one flight, with a 95% interval "
        "where there are five flights or more.",
        put_gains, GAINS_SCRIPT);
}
