/* One crow in one iteration, and the two kinds of file that hold such rows: history.csv, and an
 * iteration's flock.json and record.json. docs/formats.md describes the columns. */
#pragma once

#include "base/digest.h"
#include "job/outcome.h"

/* A number that does not apply is NaN, and such a text is nullptr. It owns its texts. */
typedef struct {
    char *method;
    int iteration, crow;

    /* The move, which `follow` sets. */
    char *genome, *canonical;
    double parameters, flops;
    double target, aware, distance, range, flight_length;
    digest job;

    /* What came of it, which `aggregate` sets. */
    job_outcome outcome;
    job_cost cost;
    double fitness;
    char *memory, *memory_canonical;
    double memory_fitness;

    /* What follows from the rows before it. */
    bool is_new; /* to its method */
    double memory_per_output;

    int line; /* in history.csv, if it was read from there */
} history_row;

typedef struct {
    history_row *rows;
    int count;
} history_rows;

/* Appends a row in which every number is NaN. Earlier rows may move. */
history_row *history_rows_add(history_rows *list);

/* Drops all but the first `count` rows. */
void history_rows_cut(history_rows *list, int count);
void history_rows_free(history_rows *list);

[[nodiscard]] bool history_csv_write(const char *path, const history_rows *list);

/* Both read history.csv, also as a spreadsheet saves it. Of a row's outcome the file has
 * `per_output` and `failure`. A last row that was cut short is dropped, and sets `cut`. They leave
 * nothing to free where they fail. */
[[nodiscard]] bool history_csv_read(const char *path, history_rows *list, bool *cut);
[[nodiscard]] bool history_csv_parse(csv_table *table, history_rows *list, bool *cut);

/* An iteration's file: flock.json before its results are in, and record.json after. */
typedef struct {
    double started; /* in seconds since 1970 */
    double wall_seconds;
    bool cut; /* TRAININGS was reached before every crow had moved */
    history_rows moves;
} iteration_record;

[[nodiscard]] bool iteration_record_write_json(const char *path, const iteration_record *record);

/* Fails where the file is absent or damaged, and leaves no rows then. */
[[nodiscard]] bool iteration_record_read_json(const char *path, iteration_record *record);
