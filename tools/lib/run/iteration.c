#include "run/iteration.h"

#include <stdlib.h>
#include <time.h>

#include "base/json_fields.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "job/result.h"
#include "job/round.h"
#include "job/training_row.h"
#include "run/history.h"
#include "search/trials.h"
#include "settings/layout.h"

static double time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* state.json has each method's state under its name. */
static bool read_state_json(const run_context *run, int iteration, search_state *searches) {
    cJSON *state = sealed_read(path_of(STATE_FILE, iteration).text);
    bool valid = state;
    for (int m = 0; valid && m < run->method_count; m++)
        valid = search_from_json(&searches[m], &run->searches[m],
                                 field(state, method_name(run->searches[m].method)));
    cJSON_Delete(state);
    return valid;
}

static bool write_state_json(const run_context *run, int iteration, const search_state *searches) {
    cJSON *state = cJSON_CreateObject();
    for (int m = 0; m < run->method_count; m++)
        put(state, method_name(run->searches[m].method), search_to_json(&searches[m]));
    const bool written = sealed_write(path_of(STATE_FILE, iteration).text, state);
    cJSON_Delete(state);
    return written;
}

static bool open_searches_before(const run_context *run, int iteration, search_state *searches) {
    if (iteration > 0)
        return read_state_json(run, iteration - 1, searches);
    bool valid = true;
    for (int m = 0; valid && m < run->method_count; m++)
        valid = run_start_search(run, m, &searches[m]);
    return valid;
}

static void free_searches(const run_context *run, search_state *searches) {
    for (int m = 0; m < run->method_count; m++)
        search_free(&searches[m]);
}

static char *name_of(const search_space *space, genome genes) {
    return text_copy(genome_print(space, &genes).text);
}

static double if_known(double value, bool known) {
    return known ? value : NAN;
}

static void describe_move(history_row *row, const search_space *space, const crow_move *move) {
    row->genome = name_of(space, move->position);
    row->canonical = name_of(space, genome_canonical(space, &move->position));
    const network_size size = genome_size(space, &move->position);
    row->parameters = if_known((double)size.parameters, size.parameters);
    row->flops = if_known((double)size.flops, size.flops);
    row->target = if_known(move->target, move->target >= 0);
    row->aware =
        if_known(move->kind == MOVE_AWARE, move->kind == MOVE_AWARE || move->kind == MOVE_FLIGHT);
    row->distance = if_known(move->distance, move->distance >= 0);
    row->range = if_known(move->range, move->range >= 0);
    row->flight_length = if_known(move->flight_length, move->flight_length >= 0);
}

static void propose(const search_state *search, history_rows *flock) {
    const search_settings *settings = &search->settings;
    crow_move *moves = allocate(settings->flock, sizeof *moves);
    search_propose(search, moves);
    for (int index = 0; index < settings->flock; index++) {
        history_row *row = history_rows_add(flock);
        row->method = text_copy(method_name(settings->method));
        row->crow = index;
        describe_move(row, settings->space, &moves[index]);
    }
    free(moves);
}

/* How many of the rows come before the first that would pass TRAININGS. */
static int rows_within_limit(const run_context *run, const history_rows *flock) {
    search_history history = history_read(run);
    trial_log met = {};
    int kept = 0;
    for (; kept < flock->count; kept++) {
        const char *canonical = flock->rows[kept].canonical;
        genome genes;
        if (!history_find(&history, canonical) && genome_parse(&run->space, canonical, &genes))
            trials_add(&met, &genes, NAN);
        if (history.all.trainings + met.count > run->setting.trainings)
            break;
    }
    trials_free(&met);
    history_free(&history);
    return kept;
}

static bool job_for_move(const run_context *run, const history_row *row, job_spec *job) {
    if (run_trains(run)) {
        const training_spec spec = run_candidate_spec(run, row->canonical);
        return job_for_training(run, &spec, false, job);
    }
    const genome_text name = genome_text_of(row->canonical);
    *job = job_for_genomes(run, &name, 1);
    return true;
}

/* A look-up costs far less than a process, so one job does them all. */
static job_spec job_for_table(const run_context *run, const history_rows *flock) {
    genome_text *genomes = allocate(flock->count, sizeof *genomes);
    for (int i = 0; i < flock->count; i++)
        genomes[i] = genome_text_of(flock->rows[i].canonical);
    const job_spec job = job_for_genomes(run, genomes, flock->count);
    free(genomes);
    return job;
}

static bool write_flock_and_jobs(const run_context *run, int iteration, iteration_record *flock) {
    history_rows *moves = &flock->moves;
    const bool table = run->setting.table;
    const int count = table ? 1 : moves->count;
    job_spec *jobs = allocate(count, sizeof *jobs);
    if (table)
        jobs[0] = job_for_table(run, moves);
    bool done = true;
    for (int i = 0; done && i < moves->count; i++) {
        done = table || job_for_move(run, &moves->rows[i], &jobs[i]);
        moves->rows[i].job = jobs[table ? 0 : i].key;
    }
    done = done && iteration_record_write_json(path_of(FLOCK_FILE, iteration).text, flock) &&
           round_write(run, path_of(ITERATION_FOLDER, iteration).text, jobs, count);
    for (int i = 0; i < count; i++)
        job_free(&jobs[i]);
    free(jobs);
    return done;
}

bool iteration_follow(const run_context *run, int iteration) {
    search_state searches[MAX_METHODS];
    iteration_record flock = {.started = time_of_day(), .wall_seconds = NAN};
    if (!open_searches_before(run, iteration, searches))
        return false;
    for (int m = 0; m < run->method_count; m++)
        propose(&searches[m], &flock.moves);
    free_searches(run, searches);
    /* Only an iteration that could reach the limit needs to read the history. */
    if ((iteration + 1.0) * flock.moves.count > run->setting.trainings) {
        const int kept = rows_within_limit(run, &flock.moves);
        flock.cut = kept < flock.moves.count;
        history_rows_cut(&flock.moves, kept);
    }
    const bool done = write_flock_and_jobs(run, iteration, &flock);
    history_rows_free(&flock.moves);
    return done;
}

/* Rows that share a job of several genomes take its outcomes in turn. */
static bool collect(const run_context *run, history_rows *flock) {
    job_result result = {};
    for (int i = 0, next = 0; i < flock->count; i++, next++) {
        history_row *row = &flock->rows[i];
        if (next == result.outcome_count) {
            result_free(&result);
            if (!result_read(job_stem(row->job).text, row->job, &result))
                return false;
            next = 0;
        }
        row->outcome = result.outcomes[next];
        row->cost = result.cost;
        row->fitness = outcome_fitness(run, &row->outcome);
    }
    result_free(&result);
    return true;
}

/* Takes this search's rows, which start at `first`. Crows whose rows were cut stay where they were.
 */
static bool absorb(search_state *search, history_rows *flock, int first) {
    const search_space *space = search->settings.space;
    const int crows = search->settings.flock;
    crow_move *moves = allocate(crows, sizeof *moves);
    double *fitnesses = allocate(crows, sizeof *fitnesses);
    bool valid = true;
    for (int i = 0; i < crows; i++) {
        const history_row *row = first + i < flock->count ? &flock->rows[first + i] : nullptr;
        moves[i].position = search->crows[i].position.genes;
        fitnesses[i] = row_fitness(row);
        valid = valid && (!row || genome_parse(space, row->genome, &moves[i].position));
    }
    search_absorb(search, moves, fitnesses);
    for (int i = 0; i < crows && first + i < flock->count; i++) {
        history_row *row = &flock->rows[first + i];
        const trial *memory = &search->crows[i].memory;
        row->memory = name_of(space, memory->genes);
        row->memory_canonical = name_of(space, genome_canonical(space, &memory->genes));
        row->memory_fitness = memory->fitness;
    }
    free(moves);
    free(fitnesses);
    return valid;
}

/* A state grows with the search, so keeping all would take quadratic room. Those at doubling
 * distances stay, for a repair to start from. */
static bool drop_old_state(int iteration) {
    return iteration < 0 || (iteration & (iteration + 1)) == 0 ||
           path_remove(path_of(STATE_FILE, iteration).text);
}

static bool remember(const run_context *run, int iteration, iteration_record *record) {
    search_state searches[MAX_METHODS];
    if (!open_searches_before(run, iteration, searches))
        return false;
    bool done = true;
    for (int m = 0; done && m < run->method_count; m++)
        done = absorb(&searches[m], &record->moves, m * run->setting.flock);
    record->wall_seconds = fmax(0, time_of_day() - record->started);
    done = done && iteration_record_write_json(path_of(RECORD_FILE, iteration).text, record) &&
           write_state_json(run, iteration, searches);
    free_searches(run, searches);
    return done;
}

bool iteration_aggregate(const run_context *run, int iteration) {
    iteration_record record;
    const bool done = iteration_record_read_json(path_of(FLOCK_FILE, iteration).text, &record) &&
                      collect(run, &record.moves) && remember(run, iteration, &record) &&
                      drop_old_state(iteration - 2);
    history_rows_free(&record.moves);
    return done;
}
