/* CSV as people and spreadsheets save it: commas, semicolons or tabs, any line ending, a byte order
 * mark, empty rows, and a title above the header. */
#pragma once

#include <stddef.h>
#include <stdio.h>

typedef struct {
    int line; /* where the row starts in the file, from 1 */
    int cell_count;
    size_t first_cell;
} csv_row;

typedef struct {
    char *name; /* of the file, for messages */
    char separator;
    char decimal_mark;  /* '.' or ',' where the numbers in it show which, and otherwise 0 */
    bool ends_mid_line; /* normal from a person; from one of our tools, the file was cut */
    csv_row header;     /* empty until `csv_find_header` */
    csv_row *rows;      /* those with any text, and below the header once it is found */
    int row_count;
    size_t *cells; /* where each cell starts in `text` */
    char *text;
} csv_table;

/* Both leave nothing to release when they fail. A `path` of "-" is standard input. */
[[nodiscard]] bool csv_read(csv_table *table, const char *path);
[[nodiscard]] bool csv_from_bytes(csv_table *table, const char *name, const char *bytes,
                                  size_t size);
void csv_release(csv_table *table);

/* Takes the first row that has all `count` names, in any case, as the header, drops it and the rows
 * above it, and sets each name's place in `columns`. Fails on a missing or repeated name. */
[[nodiscard]] bool csv_find_header(csv_table *table, const char *const *names, int count,
                                   int *columns);

/* Takes this row as the header, and drops it and the rows above it. */
void csv_take_header(csv_table *table, int row);

/* The place of a further column in the header, or -1. */
int csv_column(const csv_table *table, const char *name);

/* A cell of the header. */
const char *csv_column_name(const csv_table *table, int column);

/* A cell without the spaces around it; "" where the row has no such column. */
const char *csv_text(const csv_table *table, int row, int column);

/* Takes a decimal point or comma, and reads "91%" as 0.91. Fails, naming the file and the line,
 * also on a number such as 1.200 or 1,200 unless the file shows that its mark is the decimal one.
 */
[[nodiscard]] bool csv_number(const csv_table *table, int row, int column, double *value);

/* Writes one cell, quoted where it must be. Text that a spreadsheet would run as a formula gets an
 * apostrophe before it. */
void csv_put_text(FILE *stream, const char *text);
