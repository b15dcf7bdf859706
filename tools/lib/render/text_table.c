#include "render/text_table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"

void text_table_columns(text_table *table, const char *group, const char *const *names) {
    for (; *names; names++) {
        assert(table->column_count < MAX_TABLE_COLUMNS);
        table->columns[table->column_count++] =
            (text_table_column){text_format("%s", group), text_format("%s", *names)};
    }
}

void text_table_add_text(text_table *table, const char *text) {
    if (table->cell_count % table->column_count == 0)
        table->cells =
            reallocate(table->cells, table->cell_count + table->column_count, sizeof(char *));
    table->cells[table->cell_count++] = text_format("%s", text ? text : "");
}

void text_table_release(text_table *table) {
    for (int column = 0; column < table->column_count; column++) {
        free(table->columns[column].group);
        free(table->columns[column].name);
    }
    for (int cell = 0; cell < table->cell_count; cell++)
        free(table->cells[cell]);
    free(table->cells);
    *table = (text_table){0};
}

static bool is_number(const char *cell) {
    double value;
    return parse_number(cell, &value);
}

/* Such a column is set flush right. */
static bool holds_numbers(const text_table *table, int column) {
    for (int cell = column; cell < table->cell_count; cell += table->column_count) {
        const char *text = table->cells[cell];
        bool is_genome = strchr(text, '-') && !is_number(text);
        if (is_genome || text[strspn(text, "0123456789.,%e+-")])
            return false;
    }
    return true;
}

static bool ends_row(const text_table *table, int cell) {
    return (cell + 1) % table->column_count == 0;
}

/* The columns from this one on that share its group. */
static int group_width(const text_table *table, int column) {
    int end = column + 1;
    while (end < table->column_count &&
           strcmp(table->columns[end].group, table->columns[column].group) == 0)
        end++;
    return end - column;
}

static void put_csv(FILE *stream, const text_table *table) {
    for (int column = 0; column < table->column_count; column++) {
        text_table_column head = table->columns[column];
        csv_put_text(stream,
                     phrase_of("%s%s%s", head.group, *head.group ? ": " : "", head.name).text);
        fputc(ends_row(table, column) ? '\n' : ',', stream);
    }
    for (int cell = 0; cell < table->cell_count; cell++) {
        if (is_number(table->cells[cell]))
            fputs(table->cells[cell], stream);
        else
            csv_put_text(stream, table->cells[cell]);
        fputc(ends_row(table, cell) ? '\n' : ',', stream);
    }
}

/* Markdown has no cell that spans columns, so a group's heading stands over its first. */
static void put_markdown_head(FILE *stream, const text_table *table) {
    for (int column = 0, next_group = 0; column < table->column_count; column++) {
        fputs("| ", stream);
        if (column == next_group) {
            next_group += group_width(table, column);
            put_markdown(stream, table->columns[column].group);
            fputs(*table->columns[column].group ? ":<br>" : "", stream);
        }
        put_markdown(stream, table->columns[column].name);
        fputs(ends_row(table, column) ? " |\n" : " ", stream);
    }
    for (int column = 0; column < table->column_count; column++)
        fputs(holds_numbers(table, column) ? "|--:" : "|---", stream);
    fputs("|\n", stream);
}

static void put_markdown_table(FILE *stream, const text_table *table) {
    fputs("**", stream);
    if (table->number)
        fprintf(stream, "Table %d. ", table->number);
    put_markdown(stream, table->title.text);
    fputs("**\n\n", stream);
    put_markdown_head(stream, table);
    for (int cell = 0; cell < table->cell_count; cell++) {
        fputs("| ", stream);
        put_markdown(stream, table->cells[cell]);
        fputs(ends_row(table, cell) ? " |\n" : " ", stream);
    }
    fputc('\n', stream);
    put_markdown(stream, table->note.text);
    fputc('\n', stream);
}

/* On several lines where it is long, so that a heading doesn't widen its columns. */
static void put_latex_heading(FILE *stream, const char *text, int span, char align) {
    phrase words = phrase_of("%s", text);
    fprintf(stream, "\\multicolumn{%d}{%c}{\\shortstack[%c]{", span, align, align);
    size_t used = 0;
    char *rest = words.text;
    for (const char *word; (word = strsep(&rest, " ")); used += strlen(word) + 1) {
        if (used && used + strlen(word) > 9 * (size_t)span) {
            fputs("\\strut\\\\", stream);
            used = 0;
        }
        fputs(used ? " " : "", stream);
        put_latex(stream, word);
    }
    fputs("\\strut}}", stream);
}

static void put_latex_head(FILE *stream, const text_table *table) {
    phrase rules = {""};
    bool grouped_columns = group_width(table, 0) < table->column_count;
    for (int column = 0, span; grouped_columns && column < table->column_count; column += span) {
        span = group_width(table, column);
        put_latex_heading(stream, table->columns[column].group, span, 'c');
        fputs(ends_row(table, column + span - 1) ? " \\\\\n" : " &\n", stream);
        if (*table->columns[column].group)
            phrase_add(&rules, "\\cline{%d-%d}", column + 1, column + span);
    }
    fprintf(stream, "%s\n", rules.text);
    for (int column = 0; column < table->column_count; column++) {
        put_latex_heading(stream, table->columns[column].name, 1,
                          holds_numbers(table, column) ? 'r' : 'l');
        fputs(ends_row(table, column) ? " \\\\\n" : " &\n", stream);
    }
}

static void put_latex_table(FILE *stream, const text_table *table) {
    fputs("\\begin{table*}\n\\centering\n", stream);
    if (table->number)
        fprintf(stream, "\\renewcommand{\\thetable}{%d}\n", table->number);
    fputs("\\caption{", stream);
    put_latex(stream, table->title.text);
    fputs("}\n\\smallskip\\scriptsize\\setlength{\\tabcolsep}{3pt}\\renewcommand{\\arraystretch}{1."
          "2}\n"
          "\\begin{tabular}{",
          stream);
    for (int column = 0; column < table->column_count; column++)
        fputc(holds_numbers(table, column) ? 'r' : 'l', stream);
    fputs("}\n\\hline\n", stream);
    put_latex_head(stream, table);
    fputs("\\hline\n", stream);
    for (int cell = 0; cell < table->cell_count; cell++) {
        const char *text = table->cells[cell];
        bool negative = *text == '-' && is_number(text);
        fputs(negative ? "$-$" : "", stream);
        put_latex(stream, text + negative);
        fputs(ends_row(table, cell) ? " \\\\\n" : " & ", stream);
    }
    fputs("\\hline\n\\end{tabular}\n\n\\smallskip\\parbox{\\linewidth}{", stream);
    put_latex(stream, table->note.text);
    fputs("}\n\\end{table*}\n", stream);
}

bool text_table_write(const text_table *table, const char *path) {
    const char *ending = path ? strrchr(path, '.') : ".md";
    void (*put_table)(FILE *, const text_table *) = !ending                       ? nullptr
                                                    : strcmp(ending, ".csv") == 0 ? put_csv
                                                    : strcmp(ending, ".md") == 0
                                                        ? put_markdown_table
                                                    : strcmp(ending, ".tex") == 0 ? put_latex_table
                                                                                  : nullptr;
    if (!put_table)
        return fail("%s: a table's name must end in .csv, .md or .tex", path);
    output out;
    if (!output_open(&out, path))
        return false;
    put_table(out.stream, table);
    return output_commit(&out);
}

void text_table_put_html(FILE *stream, const text_table *table) {
    bool *numeric = allocate(table->column_count, sizeof *numeric);
    for (int column = 0; column < table->column_count; column++)
        numeric[column] = holds_numbers(table, column);
    fputs("<div class=scroll><table>\n<tr>", stream);
    for (int cell = -table->column_count; cell < table->cell_count; cell++) {
        int column = (cell + table->column_count) % table->column_count;
        fprintf(stream, "%s<%s%s>", column == 0 && cell >= 0 ? "\n<tr>" : "",
                cell < 0 ? "th" : "td", numeric[column] ? " class=number" : "");
        put_html(stream, cell < 0 ? table->columns[column].name : table->cells[cell]);
    }
    fputs("\n</table></div>\n", stream);
    free(numeric);
}
