/* A table of text, written as CSV, Markdown, LaTeX or HTML. */
#pragma once

#include "render/text.h"

constexpr int MAX_TABLE_COLUMNS = 24;

typedef struct {
    char *group; /* a heading that neighbouring columns share; may be empty */
    char *name;
} text_table_column;

/* Starts as {0}. Add every column, then the cells, row by row. */
typedef struct {
    int number;         /* the paper's, or 0 */
    phrase title, note; /* CSV leaves these three out */
    text_table_column columns[MAX_TABLE_COLUMNS];
    int column_count;
    char **cells;
    int cell_count;
} text_table;

/* `names` ends with nullptr. */
void text_table_columns(text_table *table, const char *group, const char *const *names);

void text_table_add_text(text_table *table, const char *text);

static inline void text_table_add(text_table *table, phrase cell) {
    text_table_add_text(table, cell.text);
}

void text_table_release(text_table *table);

/* In the format of the path's ending: .csv, .md or .tex. nullptr is Markdown on standard output.
 * The LaTeX is one table* and needs no package. */
[[nodiscard]] bool text_table_write(const text_table *table, const char *path);

/* Without the title and the note. */
void text_table_put_html(FILE *stream, const text_table *table);
