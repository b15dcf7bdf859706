#include "run/history_row.h"

#include <stdlib.h>

#include "base/json_fields.h"
#include "base/memory.h"
#include "base/sealed.h"

#define ROW(name) MEMBER(history_row, name)

// clang-format off
static const member CSV_COLUMNS[] = {
    ROW(method), ROW(iteration), ROW(crow), ROW(genome), ROW(canonical), ROW(fitness),
    ROW(memory), ROW(memory_fitness), MEMBER_AS("per_output", history_row, outcome.per_output),
    ROW(memory_per_output), ROW(parameters), ROW(flops), MEMBER_AS("new", history_row, is_new),
    ROW(target), ROW(aware), ROW(distance), ROW(range), ROW(flight_length),
    MEMBER_AS("failure", history_row, outcome.failure), {}};

/* Beside those of the outcome and the cost. */
static const member RECORD_FIELDS[] = {
    ROW(method), ROW(crow), ROW(genome), ROW(canonical), ROW(parameters), ROW(flops),
    ROW(target), ROW(aware), ROW(distance), ROW(range), ROW(flight_length),
    MEMBER_AS("job", history_row, job.text), ROW(fitness),
    ROW(memory), ROW(memory_canonical), ROW(memory_fitness), {}};

static const member RECORD_HEAD[] = {
    MEMBER(iteration_record, started), MEMBER(iteration_record, wall_seconds),
    MEMBER(iteration_record, cut), {}};

static const history_row EMPTY_ROW = {
    .parameters = NAN, .flops = NAN, .target = NAN, .aware = NAN, .distance = NAN, .range = NAN,
    .flight_length = NAN, .outcome = NO_OUTCOME, .cost = {.seconds = NAN, .threads = NAN},
    .fitness = NAN, .memory_fitness = NAN, .memory_per_output = NAN};
// clang-format on

static void row_from_json(history_row *row, const cJSON *object) {
    members_from_json(RECORD_FIELDS, row, object);
    members_from_json(OUTCOME_MEMBERS, &row->outcome, object);
    members_from_json(COST_MEMBERS, &row->cost, object);
}

static void row_to_json(const history_row *row, cJSON *object) {
    members_to_json(RECORD_FIELDS, row, object, ABSENT_LEFT_OUT);
    members_to_json(OUTCOME_MEMBERS, &row->outcome, object, ABSENT_LEFT_OUT);
    members_to_json(COST_MEMBERS, &row->cost, object, ABSENT_LEFT_OUT);
}

history_row *history_rows_add(history_rows *list) {
    list->rows = with_room_for_one_more(list->rows, list->count, sizeof *list->rows);
    history_row *row = &list->rows[list->count++];
    *row = EMPTY_ROW;
    return row;
}

void history_rows_cut(history_rows *list, int count) {
    while (list->count > count)
        members_free(RECORD_FIELDS, &list->rows[--list->count]);
}

void history_rows_free(history_rows *list) {
    history_rows_cut(list, 0);
    free(list->rows);
    list->rows = nullptr;
}

bool history_csv_write(const char *path, const history_rows *list) {
    return members_write_csv(CSV_COLUMNS, list->rows, list->count, sizeof *list->rows, path);
}

bool history_csv_parse(csv_table *table, history_rows *list, bool *cut) {
    *list = (history_rows){};
    int *columns = members_find_columns(
        CSV_COLUMNS, NAMES("method", "genome", "iteration", "crow", "fitness"), table);
    if (!columns)
        return false;
    *cut = table->ends_mid_line && table->row_count &&
           table->rows[table->row_count - 1].cell_count < table->header.cell_count;
    bool valid = true;
    for (int i = 0; valid && i < table->row_count - *cut; i++) {
        history_row *row = history_rows_add(list);
        row->line = table->rows[i].line;
        valid = members_from_csv(CSV_COLUMNS, row, table, i, columns) &&
                ((row->method && row->genome) ||
                 fail("%s, line %d: the method or the genome is missing", table->name, row->line));
    }
    free(columns);
    if (!valid)
        history_rows_free(list);
    return valid;
}

bool history_csv_read(const char *path, history_rows *list, bool *cut) {
    csv_table table;
    *list = (history_rows){};
    if (!csv_read(&table, path))
        return false;
    const bool valid = history_csv_parse(&table, list, cut);
    csv_release(&table);
    return valid;
}

bool iteration_record_write_json(const char *path, const iteration_record *record) {
    cJSON *object = cJSON_CreateObject();
    members_to_json(RECORD_HEAD, record, object, ABSENT_LEFT_OUT);
    cJSON *rows = cJSON_AddArrayToObject(object, "rows");
    for (int i = 0; i < record->moves.count; i++)
        row_to_json(&record->moves.rows[i], append_object(rows));
    const bool written = sealed_write(path, object);
    cJSON_Delete(object);
    return written;
}

bool iteration_record_read_json(const char *path, iteration_record *record) {
    *record = (iteration_record){};
    cJSON *object = sealed_read(path);
    if (!object)
        return false;
    members_from_json(RECORD_HEAD, record, object);
    const cJSON *rows = field(object, "rows"), *row;
    cJSON_ArrayForEach(row, rows) {
        row_from_json(history_rows_add(&record->moves), row);
    }
    cJSON_Delete(object);
    return true;
}
