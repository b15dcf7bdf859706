/* A run's history.csv, as one track for each method. */
#pragma once

#include <math.h>

#include "base/csv.h"
#include "run/history_row.h"
#include "stats/describe.h"

/* The search selects by top-1. The per-output measure is the paper's, recorded beside it. */
typedef enum { TOP_1, PER_OUTPUT, MEASURES } measure;

/* "top-1" or "per-output". */
const char *measure_name(measure by);

/* One crow in one iteration. A number that is absent is NaN. */
typedef struct {
    const char *genome;
    double score[MEASURES];
    double parameters;
    bool is_new; /* to its method */
    bool flew;   /* after a target, and not to a random genome */
    int distance, flight_length;
} visit;

typedef struct {
    const char *method;
    int flock;
    int iteration_count; /* with iteration 0 */
    int visit_count;
    visit *visits; /* (iteration, crow) */
    int *best;     /* (iteration): the visit with the highest top-1 up to then */
} track;

constexpr int MAX_TRACKS = 16;

typedef struct {
    csv_table file;
    history_rows rows; /* hold the texts that the tracks point to */
    track tracks[MAX_TRACKS];
    int track_count;
} track_set;

/* A history of `finished_rows` rows is taken whole, though TRAININGS may have ended its last
 * iteration early. Any other keeps the iterations that every method has whole; it fails if none. */
[[nodiscard]] bool tracks_read(track_set *past, const char *path, int flock, int finished_rows);

/* The same, from `past->file`, which is all that `past` holds so far. */
[[nodiscard]] bool tracks_from_file(track_set *past, int flock, int finished_rows);

void tracks_release(track_set *past);

/* nullptr where the run has no such method. */
const track *tracks_find(const track_set *past, const char *method);

/* As the paper and its readers write it, such as "BCSA-TS". */
const char *method_title(const char *method);

static inline const visit *track_best(const track *of, int iteration) {
    return &of->visits[of->best[iteration]];
}

static inline const visit *track_winner(const track *of) {
    return track_best(of, of->iteration_count - 1);
}

/* Of the crows that did not fail. */
description track_describe(const track *of, int iteration, measure by);

/* A visit's score less that crow's score one iteration before; NaN if either failed, or the
 * crow made no such move. */
static inline double track_change(const track *of, int index, measure by) {
    if (index < of->flock || index >= of->visit_count)
        return NAN;
    return of->visits[index].score[by] - of->visits[index - of->flock].score[by];
}

/* The first iteration whose best is above `fitness`, or -1. */
int track_passes(const track *of, double fitness);
