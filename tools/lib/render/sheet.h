/* A table of text, written as CSV, Markdown, LaTeX or HTML. */
#pragma once

#include "render/text.h"

enum { MAX_SHEET_COLUMNS = 24 };

typedef struct {
    char *group; /* a heading that neighbouring columns share; may be empty */
    char *name;
} sheet_column;

/* Starts as {0}. Add every column, then the cells, row by row. */
typedef struct {
    int number;         /* the paper's, or 0 */
    phrase title, note; /* CSV leaves these three out */
    sheet_column columns[MAX_SHEET_COLUMNS];
    int column_count;
    char **cells;
    int cell_count;
} sheet;

/* `names` ends with nullptr. */
void sheet_columns(sheet *table, const char *group, const char *const *names);

void sheet_text(sheet *table, const char *text);

static inline void sheet_add(sheet *table, phrase cell) {
    sheet_text(table, cell.text);
}

void sheet_release(sheet *table);

/* In the format of the path's ending: .csv, .md or .tex. nullptr is Markdown on standard output.
 * The LaTeX is one table* and needs no package. */
bool sheet_write(const sheet *table, const char *path);

/* Without the title and the note. */
void sheet_put_html(FILE *stream, const sheet *table);
