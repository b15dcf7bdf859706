#include "stats/pairs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/csv.h"
#include "base/memory.h"

/* Generous on purpose: "0.5x" counts, so that a slip is reported and never taken for a header. */
static bool looks_numeric(const char *cell) {
    cell += strspn(cell, "+-.,");
    return *cell >= '0' && *cell <= '9';
}

/* Finds the columns that are mostly numbers. Returns how many, and sets the first two. */
static int find_numeric_columns(const csv_table *table, int columns[2]) {
    int width = 0, found = 0;
    for (int row = 0; row < table->row_count; row++)
        width = table->rows[row].cell_count > width ? table->rows[row].cell_count : width;
    int *lead = allocate(width, sizeof *lead); /* numbers over words; words above them are free */
    bool *started = allocate(width, sizeof *started);
    for (int row = 0; row < table->row_count; row++)
        for (int column = 0; column < table->rows[row].cell_count; column++) {
            const char *cell = csv_text(table, row, column);
            bool numeric = looks_numeric(cell);
            started[column] |= numeric;
            lead[column] += numeric ? 1 : -(*cell && started[column]);
        }
    for (int column = 0; column < width; column++)
        if (lead[column] > 0 && found++ < 2)
            columns[found - 1] = column;
    free(lead);
    free(started);
    return found;
}

/* A header is the last of the leading rows with a word in both columns; titles stand above it. */
static int first_data_row(const csv_table *table, const int columns[2]) {
    int row = 0;
    for (double value; row < table->row_count; row++)
        if (csv_number(table, row, columns[0], &value) ||
            csv_number(table, row, columns[1], &value))
            break;
    while (row > 0 && looks_numeric(csv_text(table, row - 1, columns[0])) &&
           looks_numeric(csv_text(table, row - 1, columns[1])))
        row--;
    return row;
}

/* A spreadsheet's closing row, which is no pair. */
static bool is_total(const csv_table *table, int row) {
    static const char *const WORDS[] = {"total", "sum", "mean", "average"};
    for (int i = 0; i < COUNT_OF(WORDS); i++)
        if (strcasecmp(csv_text(table, row, 0), WORDS[i]) == 0)
            return true;
    return false;
}

static bool take_pairs(paired_sample *pairs, const csv_table *table, int start,
                       const int columns[2]) {
    pairs->first = allocate(table->row_count, sizeof *pairs->first);
    pairs->second = allocate(table->row_count, sizeof *pairs->second);
    for (int row = start; row < table->row_count; row++) {
        bool has_first = *csv_text(table, row, columns[0]);
        bool has_second = *csv_text(table, row, columns[1]);
        if ((!has_first && !has_second) || is_total(table, row))
            continue;
        if (has_first != has_second)
            return fail("%s, line %d: the columns differ in length, as the %s has no value here; "
                        "each row needs both of its pair",
                        table->name, table->rows[row].line, has_first ? "second" : "first");
        if (!csv_number(table, row, columns[0], &pairs->first[pairs->count]) ||
            !csv_number(table, row, columns[1], &pairs->second[pairs->count]))
            return false;
        pairs->count++;
    }
    return true;
}

static bool take_unnamed_pairs(paired_sample *pairs, const csv_table *table) {
    int columns[2];
    int found = find_numeric_columns(table, columns);
    if (found > 2)
        return fail("%s has %d columns of numbers; name two with --first and --second", table->name,
                    found);
    if (found < 2)
        return fail("%s has %s column of numbers; the test needs two, side by side", table->name,
                    found ? "only one" : "no");
    return take_pairs(pairs, table, first_data_row(table, columns), columns);
}

bool pairs_read(paired_sample *pairs, const char *path, const char *const *names) {
    *pairs = (paired_sample){0};
    csv_table table;
    if (!csv_read(&table, path))
        return false;
    int columns[2];
    bool read =
        names ? csv_find_header(&table, names, 2, columns) && take_pairs(pairs, &table, 0, columns)
              : take_unnamed_pairs(pairs, &table);
    csv_release(&table);
    if (!read)
        pairs_release(pairs);
    return read;
}

void pairs_release(paired_sample *pairs) {
    free(pairs->first);
    free(pairs->second);
    *pairs = (paired_sample){0};
}
