#include "report/tracks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "search/search.h"

const char *measure_name(measure by) {
    return by == TOP_1 ? "top-1" : "per-output";
}

const char *method_title(const char *method) {
    static const char *const TITLES[][2] = {
        {"ga", "GA"}, {"bcsa", "BCSA"}, {"bcsa-ts", "BCSA-TS"}, {"bcsa-dfl", "BCSA-DFL"}};
    for (int i = 0; i < COUNT_OF(TITLES); i++)
        if (strcmp(TITLES[i][0], method) == 0)
            return TITLES[i][1];
    return method;
}

const track *tracks_find(const track_set *past, const char *method) {
    for (int i = 0; i < past->track_count; i++)
        if (strcmp(past->tracks[i].method, method) == 0)
            return &past->tracks[i];
    return nullptr;
}

static track *track_for(track_set *past, const char *method, int flock) {
    const track *known = tracks_find(past, method);
    if (known)
        return &past->tracks[known - past->tracks];
    if (!method_named(method))
        return nullptr;
    track *added = &past->tracks[past->track_count++];
    *added = (track){.method = method, .flock = flock};
    added->visits = allocate(past->rows.count, sizeof *added->visits);
    return added;
}

static bool is_gene_count(double value) {
    return value >= 0 && value <= MAX_GENES;
}

static bool add_visit(track_set *past, const history_row *row, int flock) {
    track *of = track_for(past, row->method, flock);
    if (!of)
        return fail("%s, line %d: %s", past->file.name, row->line, failure());
    const int iteration = of->visit_count / flock, place = of->visit_count % flock;
    if (row->iteration != iteration || row->crow != place)
        return fail("%s, line %d: crow %d of iteration %d should come next for %s", past->file.name,
                    row->line, place, iteration, of->method);
    const bool flew = iteration > 0 && row->aware == 0 && is_gene_count(row->distance) &&
                      is_gene_count(row->flight_length);
    of->visits[of->visit_count++] = (visit){
        .genome = row->genome,
        .score = {row->fitness, row->outcome.per_output},
        .parameters = row->parameters,
        .is_new = row->is_new,
        .flew = flew,
        .distance = flew ? (int)row->distance : 0,
        .flight_length = flew ? (int)row->flight_length : 0,
    };
    return true;
}

static void finish_track(track *of, int visit_count) {
    of->visit_count = visit_count;
    of->iteration_count = (visit_count + of->flock - 1) / of->flock;
    of->best = allocate(of->iteration_count, sizeof *of->best);
    for (int index = 0, best = 0; index < of->visit_count; index++) {
        double leading = of->visits[best].score[TOP_1];
        if (isnan(leading) || of->visits[index].score[TOP_1] > leading)
            best = index;
        of->best[index / of->flock] = best;
    }
}

bool tracks_from_file(track_set *past, int flock, int finished_rows) {
    csv_table *file = &past->file;
    bool cut;
    if (!history_csv_parse(file, &past->rows, &cut))
        return false;
    for (int row = 0; row < past->rows.count; row++)
        if (!add_visit(past, &past->rows.rows[row], flock))
            return false;
    int whole = past->rows.count;
    for (int i = 0; i < past->track_count; i++)
        if (past->tracks[i].visit_count / flock < whole)
            whole = past->tracks[i].visit_count / flock;
    bool finished = past->rows.count > 0 && past->rows.count == finished_rows;
    if (whole == 0 && !finished)
        return fail("%s holds no whole iteration yet", file->name);
    for (int i = 0; i < past->track_count; i++)
        finish_track(&past->tracks[i], finished ? past->tracks[i].visit_count : whole * flock);
    return true;
}

bool tracks_read(track_set *past, const char *path, int flock, int finished_rows) {
    *past = (track_set){0};
    if (csv_read(&past->file, path) && tracks_from_file(past, flock, finished_rows))
        return true;
    tracks_release(past);
    return false;
}

void tracks_release(track_set *past) {
    for (int i = 0; i < past->track_count; i++) {
        free(past->tracks[i].visits);
        free(past->tracks[i].best);
    }
    history_rows_free(&past->rows);
    csv_release(&past->file);
    *past = (track_set){0};
}

description track_describe(const track *of, int iteration, measure by) {
    double *scores = allocate(of->flock, sizeof *scores);
    int count = 0;
    for (int index = iteration * of->flock;
         index < of->visit_count && index / of->flock == iteration; index++) {
        scores[count] = of->visits[index].score[by];
        count += !isnan(scores[count]);
    }
    description flock = stats_describe(scores, count);
    free(scores);
    return flock;
}

int track_passes(const track *of, double fitness) {
    for (int iteration = 0; iteration < of->iteration_count; iteration++)
        if (track_best(of, iteration)->score[TOP_1] > fitness)
            return iteration;
    return -1;
}
