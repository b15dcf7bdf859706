#include "data/list_columns.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "base/integers.h"
#include "base/memory.h"
#include "data/labelled.h"

/* Headers, the likeliest first, as patterns of their letters and digits. */
static const char *const FILE_HEADERS[] = {
    "@(?(image|img|picture|photo)@(file|filename|filepath|path)?(s)|fname)",
    "@(image|img|picture|photo)?(s|id|name)", "id", "name", nullptr};
static const char *const LABEL_HEADERS[] = {"?(true)@(label|class)?(s|es)?(name|id|idx|index)",
                                            "@(category|target|species)?(name|id)", nullptr};
static const char *const SPLIT_HEADERS[] = {"split", nullptr};
static const char *const GROUP_HEADERS[] = {"group?(id)", "patient?(id)", nullptr};

constexpr int UNRANKED = 99;
constexpr int TITLE_ROWS = 50;

static int rank_of(const char *header, const char *const *patterns) {
    char letters[32];
    int length = 0;
    for (; *header && length < (int)sizeof letters; header++)
        if (isalnum((unsigned char)*header) || *header & 0x80)
            letters[length++] = *header;
    for (int rank = 0; patterns[rank]; rank++)
        if (span_matches((span){letters, length}, patterns[rank]))
            return rank;
    return UNRANKED;
}

/* The first space after a picture's name, or else the last space, or else the line's end. */
static const char *end_of_path(char *line) {
    for (char *space = line; (space = strchr(space, ' ')); space++) {
        *space = '\0';
        const bool ends = memrchr(line, '.', space - line) && has_picture_name(line);
        *space = ' ';
        if (ends)
            return space;
    }
    const char *last = has_picture_name(line) ? nullptr : strrchr(line, ' ');
    return last ? last : strchr(line, '\0');
}

static bool split_at_spaces(csv_table *table) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int row = 0, line = 1; row < table->row_count; row++) {
        for (; line < table->rows[row].line; line++)
            fputc('\n', stream);
        char *cell = text_format("%.4096s", csv_text(table, row, 0));
        const char *rest = end_of_path(cell);
        const bool numbers = !rest[strspn(rest, " 0123456789")];
        fprintf(stream, "%.*s\t", (int)(rest - cell), cell);
        for (rest += strspn(rest, " "); *rest; rest++)
            fputc(numbers && *rest == ' ' ? '\t' : *rest, stream);
        free(cell);
    }
    fclose(stream);
    csv_table whole = *table;
    const bool parsed = csv_from_bytes(table, whole.name, text, size);
    csv_release(&whole);
    free(text);
    return parsed;
}

bool list_table_parse(csv_table *table, const char *name, const char *bytes, size_t size) {
    /* What can be no table goes on unchanged, for its refusal. */
    const bool is_text = size < INT_MAX / 3 && !memchr(bytes, '\0', size);
    char *composed = is_text ? span_composed((span){bytes, (int)size}) : nullptr;
    const bool parsed =
        csv_from_bytes(table, name, is_text ? composed : bytes, is_text ? strlen(composed) : size);
    free(composed);
    if (!parsed)
        return false;
    int divided = 0;
    for (int row = 0; row < table->row_count; row++)
        divided += table->rows[row].cell_count > 1;
    return 2 * divided >= table->row_count || split_at_spaces(table);
}

static int filled_cells(const csv_table *table, int row) {
    int filled = 0;
    for (int column = 0; column < table->rows[row].cell_count; column++)
        filled += *csv_text(table, row, column) != '\0';
    return filled;
}

static bool names_picture(const csv_table *table, int row) {
    for (int column = 0; column < table->rows[row].cell_count; column++)
        if (has_picture_name(csv_text(table, row, column)))
            return true;
    return false;
}

static bool has_header(const csv_table *table, int row, const char *const *patterns) {
    for (int column = 0; column < table->rows[row].cell_count; column++)
        if (rank_of(csv_text(table, row, column), patterns) != UNRANKED)
            return true;
    return false;
}

/* The row with the most known headers, or else a full row just above the first picture, or -1. */
static int header_row(const csv_table *table) {
    int best = -1, most = 0, row = 0;
    for (; row < smaller(table->row_count, TITLE_ROWS) && !names_picture(table, row); row++) {
        const int known =
            2 * has_header(table, row, FILE_HEADERS) + has_header(table, row, LABEL_HEADERS);
        if (known > most) {
            most = known;
            best = row;
        }
    }
    const bool picture_follows = row && row < smaller(table->row_count, TITLE_ROWS);
    return best < 0 && picture_follows && filled_cells(table, row - 1) > 1 ? row - 1 : best;
}

static int column_headed(const csv_table *table, const char *const *patterns) {
    int best = -1, best_rank = UNRANKED;
    for (int column = 0; column < table->header.cell_count; column++) {
        const int rank = rank_of(csv_column_name(table, column), patterns);
        if (rank < best_rank) {
            best_rank = rank;
            best = column;
        }
    }
    return best;
}

static int file_column(const csv_table *table) {
    const int headed = column_headed(table, FILE_HEADERS);
    for (int row = 0; row < smaller(table->row_count, TITLE_ROWS); row++) {
        if (has_picture_name(csv_text(table, row, headed)))
            return headed;
        for (int column = 0; column < table->rows[row].cell_count; column++)
            if (has_picture_name(csv_text(table, row, column)))
                return column;
    }
    return headed < 0 ? 0 : headed;
}

/* The rows that hold more than a title or a note, and the columns that could hold their labels. */
typedef struct {
    const csv_table *table;
    int *rows, row_count;
    int *columns, count;
} candidates;

static span *cells_of(const candidates *all, int column) {
    span *cells = allocate(all->row_count, sizeof *cells);
    for (int i = 0; i < all->row_count; i++)
        cells[i] = span_of(csv_text(all->table, all->rows[i], column));
    return cells;
}

static int distinct_in(const candidates *all, int column) {
    span *cells = cells_of(all, column);
    const int distinct = spans_distinct(cells, all->row_count);
    free(cells);
    return distinct;
}

/* Whether it has some text, and `test` holds for all of it. */
static bool all_cells(const candidates *all, int column, bool (*test)(span)) {
    bool filled = false;
    for (int i = 0; i < all->row_count; i++) {
        const span cell = span_of(csv_text(all->table, all->rows[i], column));
        if (cell.length && !test(cell))
            return false;
        filled |= cell.length > 0;
    }
    return filled;
}

static bool is_anything(span) {
    return true;
}

static bool is_split(span cell) {
    return split_named(cell) != SPLIT_NONE;
}

static bool is_bit(span cell) {
    return span_matches(cell, "[01]?(.0)");
}

static bool is_row_index(const csv_table *table, int column) {
    const char *header = csv_column_name(table, column);
    return table->header.cell_count &&
           (!*header || !strcasecmp(header, "id") || !strcasecmp(header, "Unnamed: 0"));
}

static int hot_column(const csv_table *table, list_columns columns, int row) {
    int hot = -1;
    for (int column = 0; column < table->rows[row].cell_count; column++) {
        const span cell = span_of(csv_text(table, row, column));
        if (*cell.text != '1' || !is_bit(cell) || column == columns.file ||
            column == columns.group || !table->header.cell_count || is_row_index(table, column))
            continue;
        if (hot >= 0)
            return -1;
        hot = column;
    }
    return hot;
}

static bool is_one_hot(const candidates *all, list_columns columns) {
    for (int i = 0; i < all->count; i++)
        if (!all_cells(all, all->columns[i], is_bit))
            return false;
    for (int i = 0; i < all->row_count; i++)
        if (hot_column(all->table, columns, all->rows[i]) < 0)
            return false;
    return all->count > 1;
}

static void keep_best_headed(candidates *all) {
    int best = UNRANKED, kept = 0;
    for (int i = 0; i < all->count; i++)
        best = smaller(best, rank_of(csv_column_name(all->table, all->columns[i]), LABEL_HEADERS));
    for (int i = 0; i < all->count; i++)
        if (rank_of(csv_column_name(all->table, all->columns[i]), LABEL_HEADERS) == best)
            all->columns[kept++] = all->columns[i];
    all->count = kept;
}

/* A running number or a note, which differs in every row, is no label. */
static void drop_unique(candidates *all) {
    int kept = 0;
    for (int i = 0; i < all->count; i++)
        if (distinct_in(all, all->columns[i]) < all->row_count)
            all->columns[kept++] = all->columns[i];
    all->count = kept ? kept : all->count;
}

/* Keeps the columns that divide the rows as `names` does, if there are any. */
static int keep_corresponding(candidates *all, const span *names, bool only_if_all) {
    int *kept = allocate(all->count, sizeof *kept), count = 0;
    for (int i = 0; i < all->count; i++) {
        span *cells = cells_of(all, all->columns[i]);
        if (spans_correspond(cells, names, all->row_count))
            kept[count++] = all->columns[i];
        free(cells);
    }
    if (only_if_all && count < all->count)
        count = 0;
    if (count) {
        memcpy(all->columns, kept, count * sizeof *kept);
        all->count = count;
    }
    free(kept);
    return count;
}

static span folder_of(span path) {
    return span_last_step(span_parent(path));
}

static span *folders_of(const candidates *all, int file) {
    span *folders = cells_of(all, file);
    for (int i = 0; i < all->row_count; i++)
        folders[i] = folder_of(folders[i]);
    return folders;
}

/* Several columns are no doubt where they all say the same, as a name and its number do, or where
 * the pictures' folders agree with one. Names are then better than numbers. */
static int evident_column(candidates *all, int file) {
    span *first = cells_of(all, all->columns[0]), *folders = folders_of(all, file);
    const bool evident =
        keep_corresponding(all, first, true) ||
        (!all->table->header.cell_count && spans_distinct(folders, all->row_count) > 1 &&
         keep_corresponding(all, folders, false));
    free(folders);
    free(first);
    for (int i = 0; evident && i < all->count; i++)
        if (!all_cells(all, all->columns[i], span_is_number))
            return all->columns[i];
    return evident ? all->columns[0] : -1;
}

static bool fail_with_choices(const candidates *all) {
    constexpr int MOST_SHOWN = 8;
    fail("%s: the classes could be in several columns; choose one with", all->table->name);
    for (int i = 0; i < smaller(all->count, MOST_SHOWN); i++) {
        const int column = all->columns[i];
        const char *name = csv_column_name(all->table, column);
        char *choice = *name ? text_format("%.40s", name) : text_format("%d", column + 1);
        fail("%s%s LABELS=%s (%d classes)", failure(), i ? " or" : "", choice,
             distinct_in(all, column));
        free(choice);
    }
    return false;
}

static bool folders_are_classes(const candidates *all, int file) {
    span *folders = folders_of(all, file);
    bool are = spans_distinct(folders, all->row_count) > 1;
    for (int i = 0; are && i < all->row_count; i++)
        are = !is_split(folders[i]);
    free(folders);
    return are;
}

static bool find_label(candidates *all, list_columns *columns) {
    if (!all->count) {
        columns->place = LABEL_IN_FOLDER;
        return folders_are_classes(all, columns->file) ||
               fail("%s has no column of classes; it needs rows such as 'cats/1.jpg,cat'",
                    all->table->name);
    }
    keep_best_headed(all);
    if (is_one_hot(all, *columns)) {
        columns->place = LABEL_ONE_HOT;
        return true;
    }
    drop_unique(all);
    columns->label = evident_column(all, columns->file);
    const char *header = csv_column_name(all->table, columns->label);
    if (*header && rank_of(header, LABEL_HEADERS) == UNRANKED)
        notice("%s: taking the column '%s' for the classes", all->table->name, header);
    return columns->label >= 0 || fail_with_choices(all);
}

static bool chosen_column(const csv_table *table, const char *choice, int width, int *column) {
    *column = csv_column(table, choice);
    if (*column < 0 && span_matches(span_of(choice), "[1-9]?([0-9])?([0-9])"))
        *column = (int)strtol(choice, nullptr, 10) - 1;
    return (*column >= 0 && *column < width) ||
           fail("%s has no column '%s', which LABELS names", table->name, choice);
}

static void gather_candidates(candidates *all, int width, list_columns *columns) {
    const csv_table *table = all->table;
    bool any_label = false;
    for (int row = 0; row < table->row_count; row++)
        any_label |= filled_cells(table, row) > 1 && *csv_text(table, row, columns->file);
    for (int row = 0; row < table->row_count; row++)
        if (*csv_text(table, row, columns->file) && filled_cells(table, row) > any_label)
            all->rows[all->row_count++] = row;
    for (int column = 0; column < width; column++) {
        const char *header = csv_column_name(table, column);
        if (column == columns->file || column == columns->split || column == columns->group ||
            column == columns->label || is_row_index(table, column) ||
            !all_cells(all, column, is_anything))
            continue;
        if (columns->split < 0 && rank_of(header, LABEL_HEADERS) == UNRANKED &&
            all_cells(all, column, is_split))
            columns->split = column;
        else
            all->columns[all->count++] = column;
    }
}

/* pandas writes the class 3 as 3.0 once a cell is missing, and NumPy as 3.00e+00. */
static void write_whole_numbers_plainly(csv_table *table, int column) {
    for (int row = 0; row < table->row_count; row++) {
        char *cell = (char *)csv_text(table, row, column), plain[32];
        double value;
        if (strpbrk(cell, ".,+") && isdigit((unsigned char)*cell) && !strchr(cell, '%') &&
            csv_number(table, row, column, &value) && value == floor(value) &&
            snprintf(plain, sizeof plain, "%.0f", value) < smaller((int)strlen(cell), sizeof plain))
            memcpy(cell, plain, strlen(plain) + 1);
    }
}

/* In "1.1, 1.2, 2.0" the decimals are part of the names. */
static bool is_whole(span cell) {
    return !span_matches(cell, "+([0-9])[.,]*(0)[1-9]*([0-9])");
}

bool list_columns_find(csv_table *table, const char *choice, list_columns *columns) {
    const int header = header_row(table);
    if (header >= 0)
        csv_take_header(table, header);
    int width = 0;
    for (int row = 0; row < table->row_count; row++)
        width = (int)larger(width, table->rows[row].cell_count);
    if (!table->row_count || width > MAX_LIST_COLUMNS)
        return width ? fail("%s has more than %d columns", table->name, MAX_LIST_COLUMNS)
                     : fail("%s lists no pictures", table->name);
    *columns = (list_columns){.file = file_column(table),
                              .label = -1,
                              .split = column_headed(table, SPLIT_HEADERS),
                              .group = column_headed(table, GROUP_HEADERS)};
    if (choice && !chosen_column(table, choice, width, &columns->label))
        return false;
    if (columns->group == columns->label)
        columns->group = -1;
    candidates all = {table, allocate(table->row_count, sizeof(int)), 0,
                      allocate(width, sizeof(int)), 0};
    gather_candidates(&all, width, columns);
    const bool found = choice || find_label(&all, columns);
    if (found && columns->label >= 0 && all_cells(&all, columns->label, is_whole))
        write_whole_numbers_plainly(table, columns->label);
    free(all.columns);
    free(all.rows);
    return found;
}

span list_label(const csv_table *table, list_columns columns, int row) {
    if (columns.place == LABEL_IN_FOLDER)
        return folder_of(span_of(csv_text(table, row, columns.file)));
    if (columns.place == LABEL_ONE_HOT)
        return span_of(csv_column_name(table, hot_column(table, columns, row)));
    const span label = span_of(csv_text(table, row, columns.label));
    return span_matches(label, "@(?(#)n/a|na|nan|[-?])") ? span_of("") : label;
}
