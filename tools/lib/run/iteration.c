#include "run/iteration.h"

#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "job/round.h"
#include "run/history.h"

static double time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool read_searches(const run_context *run, int iteration, search_state *searches) {
    cJSON *state = iteration ? sealed_read(path_of(STATE_FILE, iteration - 1).text) : nullptr;
    bool valid = !iteration || state;
    for (int m = 0; valid && m < run->method_count; m++)
        valid = iteration ? search_from_json(&searches[m], &run->searches[m],
                                             field(state, method_name(run->searches[m].method)))
                          : run_start_search(run, m, &searches[m]);
    cJSON_Delete(state);
    return valid;
}

static void put_genome(cJSON *row, const char *name, const search_space *space, genome genes) {
    put_text(row, name, genome_print(space, &genes).text);
}

static void put_known(cJSON *row, const char *name, double value, bool known) {
    if (known)
        put_number(row, name, value);
}

static void describe_move(cJSON *row, const search_space *space, const crow_move *move) {
    put_genome(row, "genome", space, move->position);
    put_genome(row, "canonical", space, genome_canonical(space, &move->position));
    const network_size size = genome_size(space, &move->position);
    put_known(row, "parameters", (double)size.parameters, size.parameters);
    put_known(row, "flops", (double)size.flops, size.flops);
    put_known(row, "target", move->target, move->target >= 0);
    put_known(row, "aware", move->kind == MOVE_AWARE,
              move->kind == MOVE_AWARE || move->kind == MOVE_FLIGHT);
    put_known(row, "distance", move->distance, move->distance >= 0);
    put_known(row, "range", move->range, move->range >= 0);
    put_known(row, "flight_length", move->flight_length, move->flight_length >= 0);
}

static void propose(const search_state *search, cJSON *rows) {
    const search_settings *settings = &search->settings;
    crow_move *moves = allocate(settings->flock, sizeof *moves);
    search_propose(search, moves);
    for (int index = 0; index < settings->flock; index++) {
        cJSON *row = append_object(rows);
        put_text(row, "method", method_name(settings->method));
        put_number(row, "crow", index);
        describe_move(row, settings->space, &moves[index]);
    }
    free(moves);
}

/* Drops the rows from the first that would pass TRAININGS. True if there was one. */
static bool cut_at_limit(const run_context *run, cJSON *rows) {
    search_history history = history_read(run);
    cJSON *met = cJSON_CreateObject(), *row = rows->child;
    for (int room = run_integer(run, "TRAININGS") - history.all.trainings; row; row = row->next) {
        const char *canonical = field_text(row, "canonical");
        if (history_find(&history, canonical) || field(met, canonical))
            continue;
        if (room-- <= 0)
            break;
        cJSON_AddTrueToObject(met, canonical);
    }
    const bool cut = row;
    for (cJSON *next; row; row = next) {
        next = row->next;
        cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
    }
    cJSON_Delete(met);
    history_free(&history);
    return cut;
}

static cJSON *job_for_move(const run_context *run, const cJSON *move) {
    const char *canonical = field_text(move, "canonical");
    if (!run_trains(run))
        return job_for_genomes(run, cJSON_CreateStringArray(&canonical, 1));
    cJSON *row = row_for(run, "candidate", canonical), *job = job_for_row(run, row);
    cJSON_Delete(row);
    return job;
}

static bool assign_jobs(const run_context *run, cJSON *rows, cJSON *jobs) {
    for (cJSON *row = rows->child; row; row = row->next) {
        cJSON *job = job_for_move(run, row);
        if (!job)
            return false;
        cJSON_AddItemToArray(jobs, job);
        put_text(row, "job", job_key(job).text);
    }
    return true;
}

/* A look-up costs far less than a process, so one job does them all. */
static bool assign_one_job(const run_context *run, cJSON *rows, cJSON *jobs) {
    cJSON *genomes = cJSON_CreateArray();
    for (const cJSON *row = rows->child; row; row = row->next)
        cJSON_AddItemToArray(genomes, cJSON_CreateString(field_text(row, "canonical")));
    cJSON_AddItemToArray(jobs, job_for_genomes(run, genomes));
    const digest key = job_key(jobs->child);
    for (cJSON *row = rows->child; row; row = row->next)
        put_text(row, "job", key.text);
    return true;
}

bool iteration_follow(const run_context *run, int iteration) {
    search_state searches[MAX_METHODS];
    cJSON *flock = cJSON_CreateObject(), *jobs = cJSON_CreateArray();
    put_number(flock, "started", time_of_day());
    cJSON *rows = cJSON_AddArrayToObject(flock, "rows");
    bool done = read_searches(run, iteration, searches);
    for (int m = 0; done && m < run->method_count; m++) {
        propose(&searches[m], rows);
        search_free(&searches[m]);
    }
    /* Only an iteration that could reach the limit needs to read the history. */
    const double most = (iteration + 1.0) * cJSON_GetArraySize(rows);
    cJSON_AddBoolToObject(flock, "cut",
                          most > run_number(run, "TRAININGS") && cut_at_limit(run, rows));
    done = done && (run_has(run, "TABLE") ? assign_one_job : assign_jobs)(run, rows, jobs) &&
           sealed_write(path_of(FLOCK_FILE, iteration).text, flock) &&
           round_write(run, path_of(ITERATION_FOLDER, iteration).text, jobs);
    cJSON_Delete(flock);
    cJSON_Delete(jobs);
    return done;
}

/* Rows that share a job of several genomes take its outcomes in turn. */
static bool collect(cJSON *rows) {
    cJSON *result = nullptr;
    const cJSON *outcome = nullptr;
    for (cJSON *row = rows->child; row; row = row->next, outcome = outcome->next) {
        if (!outcome) {
            const digest key = key_from_text(field_text(row, "job"));
            cJSON_Delete(result);
            if (!(result = result_read(job_stem(key).text, key)))
                return false;
            outcome = field(result, "outcomes")->child;
        }
        row_take_outcome(row, result, outcome);
        put_number(row, "fitness", field_number(outcome, "accuracy"));
    }
    cJSON_Delete(result);
    return true;
}

/* Takes a flock's rows from `*next` on. Crows whose rows were cut stay where they were. */
static bool absorb(search_state *search, cJSON **next) {
    const search_space *space = search->settings.space;
    const int flock = search->settings.flock;
    crow_move *moves = allocate(flock, sizeof *moves);
    double *fitnesses = allocate(flock, sizeof *fitnesses);
    bool valid = true;
    cJSON *row = *next;
    for (int index = 0; index < flock; index++) {
        moves[index].position = search->crows[index].position.genes;
        fitnesses[index] = row_fitness(row);
        if (row) {
            valid = valid && genome_parse(space, field_text(row, "genome"), &moves[index].position);
            row = row->next;
        }
    }
    search_absorb(search, moves, fitnesses);
    for (const crow *bird = search->crows; *next != row; *next = (*next)->next, bird++) {
        put_genome(*next, "memory", space, bird->memory.genes);
        put_genome(*next, "memory_canonical", space, genome_canonical(space, &bird->memory.genes));
        put_number(*next, "memory_fitness", bird->memory.fitness);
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

bool iteration_aggregate(const run_context *run, int iteration) {
    search_state searches[MAX_METHODS];
    cJSON *record = sealed_read(path_of(FLOCK_FILE, iteration).text), *state = cJSON_CreateObject();
    bool done = record && collect(field(record, "rows")) && read_searches(run, iteration, searches);
    cJSON *next = done ? field(record, "rows")->child : nullptr;
    for (int m = 0; done && m < run->method_count; m++) {
        done = absorb(&searches[m], &next);
        put(state, method_name(run->searches[m].method), search_to_json(&searches[m]));
        search_free(&searches[m]);
    }
    if (done)
        put_number(record, "wall_seconds",
                   fmax(0, time_of_day() - field_number(record, "started")));
    done = done && sealed_write(path_of(RECORD_FILE, iteration).text, record) &&
           sealed_write(path_of(STATE_FILE, iteration).text, state) &&
           drop_old_state(iteration - 2);
    cJSON_Delete(record);
    cJSON_Delete(state);
    return done;
}
