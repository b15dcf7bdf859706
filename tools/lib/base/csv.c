#include "base/csv.h"

#include <csv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"

constexpr int SAMPLE_BYTES = 1 << 16;
constexpr int NUMBER_BYTES = 128;

typedef struct {
    csv_table *table;
    FILE *text;
    size_t text_size, cell_count;
    csv_row row; /* being read */
    bool row_has_text;
    int line;
} reader;

/* Keeps room for one more item by doubling whenever `count` is a power of two. */
static void *with_room(void *items, size_t count, size_t item_bytes) {
    return count & (count - 1) ? items : reallocate(items, count ? 2 * count : 1, item_bytes);
}

static void end_cell(void *bytes, size_t size, void *context) {
    reader *in = context;
    const char *cell = bytes;
    while (size && cell[size - 1] == ' ')
        size--;
    for (; size && *cell == ' '; size--)
        cell++;
    in->table->cells = with_room(in->table->cells, in->cell_count, sizeof(size_t));
    in->table->cells[in->cell_count++] = in->text_size;
    in->text_size += size + 1;
    if (size)
        fwrite_unlocked(cell, 1, size, in->text);
    fputc_unlocked('\0', in->text);
    in->row.cell_count++;
    in->row_has_text |= size > 0;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    reader *in = context;
    csv_table *table = in->table;
    if (in->row_has_text) {
        table->rows = with_room(table->rows, (size_t)table->row_count, sizeof(csv_row));
        table->rows[table->row_count++] = in->row;
    }
    in->row = (csv_row){.line = in->line + 1, .first_cell = in->cell_count};
    in->row_has_text = false;
}

static size_t line_size(const char *bytes, size_t size) {
    size_t end = 0;
    while (end < size && bytes[end] != '\n' && bytes[end] != '\r')
        end++;
    end += end + 1 < size && bytes[end] == '\r' && bytes[end + 1] == '\n';
    return end < size ? end + 1 : size;
}

/* Feeds libcsv a line at a time, as it counts none. Returns the line of an unclosed quote, or 0. */
static int split(csv_table *table, char separator, const char *bytes, size_t size) {
    size_t written;
    *table = (csv_table){.separator = separator};
    reader in = {.table = table, .text = open_memstream(&table->text, &written), .row.line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    for (size_t done = 0, step = 0; done < size; done += step) {
        step = line_size(bytes + done, size - done);
        in.line++;
        csv_parse(&parser, bytes + done, step, end_cell, end_row, &in);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, end_cell, end_row, &in) == 0;
    csv_free(&parser);
    fclose(in.text);
    return closed ? 0 : in.row.line;
}

/* The one that splits the most rows. Commas lose a draw, as they may be decimal commas. */
static char likeliest_separator(const char *bytes, size_t size) {
    char best = ',';
    int most = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        csv_table sample;
        split(&sample, *separator, bytes, size < SAMPLE_BYTES ? size : SAMPLE_BYTES);
        int rows = 0;
        for (int row = 0; row < sample.row_count; row++)
            rows += sample.rows[row].cell_count > 1;
        if (rows > most) {
            most = rows;
            best = *separator;
        }
        csv_release(&sample);
    }
    return best;
}

static const char DIGITS[] = "0123456789";

/* The one point or comma in a plain number, or 0. */
static char mark_in(const char *cell) {
    cell += strspn(cell, "+-");
    const char *mark = cell + strspn(cell, DIGITS);
    if (*mark != '.' && *mark != ',')
        return 0;
    const size_t decimals = strspn(mark + 1, DIGITS);
    return (char)(decimals && strchr("eE% ", mark[1 + decimals]) ? *mark : 0);
}

/* Such as 1,234 or 1.234, which is over a thousand to some and under two to others. */
static bool could_be_thousands(const char *number) {
    number += strspn(number, "+-");
    const size_t lead = strspn(number, DIGITS);
    return *number != '0' && lead >= 1 && lead <= 3 && strlen(number) == lead + 4 &&
           strspn(number + lead + 1, DIGITS) == 3;
}

/* Commas between the cells go with decimal points, and semicolons mostly with decimal commas. */
static char decimal_mark_of(const csv_table *table) {
    bool points = false, commas = false;
    for (const csv_row *row = table->rows; row < table->rows + table->row_count; row++)
        for (int column = 0; column < row->cell_count; column++) {
            const char *cell = table->text + table->cells[row->first_cell + column];
            const char mark = mark_in(cell);
            points |= mark == '.' && !could_be_thousands(cell);
            commas |= mark == ',' && !could_be_thousands(cell);
        }
    if (points != commas)
        return points ? '.' : ',';
    return (char)(table->separator == ',' ? '.' : table->separator == ';' && !points ? ',' : 0);
}

bool csv_from_bytes(csv_table *table, const char *name, const char *bytes, size_t size) {
    *table = (csv_table){0};
    if (size >= INT_MAX)
        return fail("%s is over 2 GiB, too large for a table", name);
    if (memchr(bytes, '\0', size))
        return fail("%s is not UTF-8 text; save it as \"CSV UTF-8\"", name);
    if (size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) {
        bytes += 3;
        size -= 3;
    }
    int unclosed = split(table, likeliest_separator(bytes, size), bytes, size);
    if (unclosed) {
        csv_release(table);
        return fail("%s, line %d: a quote is never closed", name, unclosed);
    }
    table->decimal_mark = decimal_mark_of(table);
    table->name = text_format("%s", name);
    table->ends_mid_line = size && bytes[size - 1] != '\n' && bytes[size - 1] != '\r';
    return true;
}

bool csv_read(csv_table *table, const char *path) {
    *table = (csv_table){0};
    size_t size;
    char *bytes = file_read(path, &size);
    bool parsed = bytes && csv_from_bytes(table, path, bytes, size);
    free(bytes);
    return parsed;
}

void csv_release(csv_table *table) {
    free(table->name);
    free(table->rows);
    free(table->cells);
    free(table->text);
    *table = (csv_table){0};
}

static const char *cell_of(const csv_table *table, csv_row row, int column) {
    bool present = column >= 0 && column < row.cell_count;
    return present ? table->text + table->cells[row.first_cell + (size_t)column] : "";
}

static int find_cell(const csv_table *table, csv_row row, int from, const char *name) {
    for (int column = from; column < row.cell_count; column++)
        if (strcasecmp(cell_of(table, row, column), name) == 0)
            return column;
    return -1;
}

void csv_take_header(csv_table *table, int row) {
    table->header = table->rows[row];
    table->row_count -= row + 1;
    memmove(table->rows, table->rows + row + 1, (size_t)table->row_count * sizeof(csv_row));
}

static bool take_header(csv_table *table, int row, const char *const *names, int count,
                        const int *columns) {
    csv_take_header(table, row);
    for (int i = 0; i < count; i++)
        if (find_cell(table, table->header, columns[i] + 1, names[i]) >= 0)
            return fail("%s, line %d: two columns are named '%s'; rename one", table->name,
                        table->header.line, names[i]);
    return true;
}

bool csv_find_header(csv_table *table, const char *const *names, int count, int *columns) {
    int most = 0;
    for (int row = 0; row < table->row_count; row++) {
        int found = 0;
        while (found < count &&
               (columns[found] = find_cell(table, table->rows[row], 0, names[found])) >= 0)
            found++;
        if (found == count)
            return take_header(table, row, names, count, columns);
        most = found > most ? found : most;
    }
    return table->row_count ? fail("%s has no column named '%s'", table->name, names[most])
                            : fail("%s is empty", table->name);
}

int csv_column(const csv_table *table, const char *name) {
    return find_cell(table, table->header, 0, name);
}

const char *csv_column_name(const csv_table *table, int column) {
    return cell_of(table, table->header, column);
}

const char *csv_text(const csv_table *table, int row, int column) {
    return cell_of(table, table->rows[row], column);
}

bool csv_number(const csv_table *table, int row, int column, double *value) {
    const char *cell = csv_text(table, row, column);
    /* Most cells are plain counts, which need none of the care below. */
    if (*cell >= '0' && *cell <= '9') {
        char *end;
        const long count = strtol(cell, &end, 10);
        *value = (double)count;
        if (!*end && count < LONG_MAX)
            return true;
    }
    int line = table->rows[row].line;
    const char mark = mark_in(cell);
    if (mark && mark != table->decimal_mark && could_be_thousands(cell))
        return fail(
            "%s, line %d: '%s' could be thousands or a decimal; write thousands without the "
            "%s, and a decimal with one more digit",
            table->name, line, cell, mark == ',' ? "comma" : "point");
    char number[NUMBER_BYTES];
    size_t length = strnlen(cell, sizeof number - 1);
    *(char *)mempcpy(number, cell, length) = '\0';
    bool fits = !cell[length];
    bool percent = fits && length && number[length - 1] == '%';
    while (percent && length && strchr("% ", number[length - 1]))
        number[--length] = '\0';
    char *comma = strchr(number, ',');
    if (comma)
        *comma = '.';
    if (!fits || !parse_number(number, value))
        return fail("%s, line %d: '%s' is not a number", table->name, line, cell);
    *value /= percent ? 100 : 1;
    return true;
}

void csv_put_text(FILE *stream, const char *text) {
    bool formula = *text && strchr("=+-@\t\r", *text);
    char *cell = text_format("%s%s", formula ? "'" : "", text);
    size_t length = strlen(cell);
    if (strpbrk(cell, ",;\t\"\r\n") || (length && (*cell == ' ' || cell[length - 1] == ' ')))
        csv_fwrite(stream, cell, length);
    else
        fputs(cell, stream);
    free(cell);
}
