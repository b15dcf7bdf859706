#include "search/table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"

constexpr double LARGEST_SIZE = 1e18;

typedef struct {
    const csv_table *csv;
    int genome, accuracy, parameters, flops; /* columns, or -1 */
    size_t genome_length;
    bool lost_zeros; /* a spreadsheet took the genomes for numbers */
} table_layout;

static bool row_fault(const table_layout *layout, int row) {
    return fail("%s, line %d: %s", layout->csv->name, layout->csv->rows[row].line, failure());
}

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

/* A genome's length is the commonest one, so that a stray row is the one named. */
static void measure_genomes(table_layout *layout) {
    int rows_of_length[MAX_GENES + 1] = {0};
    size_t longest = 0;
    layout->lost_zeros = true;
    for (int row = 0; row < layout->csv->row_count; row++) {
        const char *text = csv_text(layout->csv, row, layout->genome);
        size_t length = strnlen(text, MAX_GENES);
        longest = larger(length, longest);
        if (++rows_of_length[length] > rows_of_length[layout->genome_length])
            layout->genome_length = length;
        if (!is_number(text) || (text[0] == '0' && text[1]))
            layout->lost_zeros = false;
    }
    if (layout->lost_zeros)
        layout->genome_length = longest;
}

/* Each tool of a search reads the whole table, and `strspn` is slow with so many symbols. */
static bool has_only_genome_symbols(const char *text) {
    while (isalnum((unsigned char)*text) || (*text && strchr("-_.", *text)))
        text++;
    return !*text;
}

static bool read_genome_text(const table_layout *layout, int row, genome_text *padded) {
    const char *text = csv_text(layout->csv, row, layout->genome);
    size_t length = strlen(text), wanted = layout->genome_length;
    *padded = (genome_text){0};
    if (!length) {
        fail("the genome is missing");
    } else if (!has_only_genome_symbols(text)) {
        fail("write a digit or letter for each gene, and at most -, _ or . between them");
        genome_text_fault(text);
    } else if (length > wanted || (length < wanted && !layout->lost_zeros)) {
        fail("it has %zu characters, where %zu are expected", length, wanted);
        genome_text_fault(text);
    } else {
        memset(padded->text, '0', wanted - length);
        memcpy(padded->text + wanted - length, text, length + 1);
        return true;
    }
    return row_fault(layout, row);
}

/* Of one character at one place in the genomes. */
typedef struct {
    int first_row, rows;
} sighting;

typedef sighting place_sightings[128];

/* In a whole table each value of a gene is as common as the next, so a rare one is a slip. */
static bool check_no_stray(const table_layout *layout, size_t place, const sighting *seen) {
    int most = 0;
    for (int symbol = 0; symbol < (int)(sizeof(place_sightings) / sizeof *seen); symbol++)
        most = seen[symbol].rows > most ? seen[symbol].rows : most;
    for (const char *symbol = GENE_SYMBOLS "-_."; *symbol; symbol++) {
        sighting sight = seen[(int)*symbol];
        bool separates = !strchr(GENE_SYMBOLS, *symbol);
        if (sight.rows && (separates ? sight.rows < layout->csv->row_count && sight.rows < most
                                     : sight.rows == 1 && most >= 16)) {
            fail("other genomes have no '%c' as character %zu", *symbol, place + 1);
            return row_fault(layout, sight.first_row);
        }
    }
    return true;
}

/* A place that holds more than one character is a gene. */
static bool space_of_sightings(const table_layout *layout, place_sightings *seen,
                               search_space *space) {
    char symbols[MAX_GENES][MAX_CHOICES + 1] = {0};
    int choices[MAX_GENES] = {0}, length = 0;
    uint8_t places[MAX_GENES] = {0};
    for (size_t place = 0; place < layout->genome_length; place++) {
        if (!check_no_stray(layout, place, seen[place]))
            return false;
        choices[length] = 0;
        for (const char *symbol = GENE_SYMBOLS; *symbol; symbol++)
            if (seen[place][(int)*symbol].rows)
                symbols[length][choices[length]++] = *symbol;
        if (choices[length] > 1)
            places[length++] = (uint8_t)place;
    }
    if (!length)
        return fail("%s lists fewer than two genomes: there is nothing to search",
                    layout->csv->name);
    if (!space_of_choices(space, choices, length))
        return false;
    memcpy(space->symbols, symbols, sizeof symbols);
    memcpy(space->places, places, sizeof places);
    return read_genome_text(layout, 0, &space->pattern);
}

static bool find_space(const table_layout *layout, search_space *space) {
    place_sightings *seen = allocate(layout->genome_length, sizeof *seen);
    bool valid = true;
    for (int row = 0; valid && row < layout->csv->row_count; row++) {
        genome_text genes;
        valid = read_genome_text(layout, row, &genes);
        for (int place = 0; genes.text[place]; place++) {
            sighting *sight = &seen[place][(int)genes.text[place]];
            if (!sight->rows++)
                sight->first_row = row;
        }
    }
    valid = valid && space_of_sightings(layout, seen, space);
    free(seen);
    return valid;
}

/* A size that is left empty or is no whole count, such as 1.5 for millions, is unknown. */
static bool read_size(const table_layout *layout, int row, int column, int64_t *size) {
    double value = 0;
    bool valid =
        !*csv_text(layout->csv, row, column) || csv_number(layout->csv, row, column, &value);
    *size = value >= 1 && value <= LARGEST_SIZE && value == floor(value) ? (int64_t)value : 0;
    return valid;
}

/* A column is of use only if every row has its size. */
static void drop_partial_sizes(fitness_table *table) {
    bool parameters = true, flops = true;
    for (size_t rank = 0; rank < table->count; rank++) {
        parameters = parameters && table->sizes[rank].parameters;
        flops = flops && table->sizes[rank].flops;
    }
    for (network_size *size = table->sizes; size < table->sizes + table->count; size++)
        *size = (network_size){parameters ? size->parameters : 0, flops ? size->flops : 0};
}

typedef struct {
    size_t rank;
    int row;
    double accuracy;
    bool marked_percent; /* and so already a fraction */
    network_size size;
} table_entry;

static bool read_entry(const table_layout *layout, const search_space *space, int row,
                       table_entry *entry) {
    genome_text text;
    genome genes;
    if (!read_genome_text(layout, row, &text) ||
        !csv_number(layout->csv, row, layout->accuracy, &entry->accuracy) ||
        !read_size(layout, row, layout->parameters, &entry->size.parameters) ||
        !read_size(layout, row, layout->flops, &entry->size.flops))
        return false;
    if (!genome_parse(space, text.text, &genes))
        return row_fault(layout, row);
    entry->rank = genome_rank(space, &genes);
    entry->row = row;
    entry->marked_percent = strchr(csv_text(layout->csv, row, layout->accuracy), '%');
    if (entry->accuracy >= 0 && entry->accuracy <= (entry->marked_percent ? 1 : 100))
        return true;
    fail("an accuracy must be from 0 to 1, or from 0 to 100 in percent");
    return row_fault(layout, row);
}

/* Rounded, so that 89.37 and 0.8937 become the same number. */
static double as_fraction(double accuracy, double whole) {
    return round(accuracy / whole * 1e14) / 1e14;
}

/* A table is in percent if any accuracy is above 1. Where few are, that is more likely a slip. */
static bool scale_accuracies(const table_layout *layout, table_entry *entries, int count) {
    int above_one = 0, first_above = 0;
    for (int row = count - 1; row >= 0; row--)
        if (entries[row].accuracy > 1) {
            above_one++;
            first_above = row;
        }
    if (above_one && above_one < count / 10) {
        fail("this accuracy is above 1, but nearly all others are fractions");
        return row_fault(layout, first_above);
    }
    for (int row = 0; row < count; row++)
        entries[row].accuracy =
            as_fraction(entries[row].accuracy, above_one && !entries[row].marked_percent ? 100 : 1);
    return true;
}

static int by_rank_then_row(const void *left, const void *right) {
    const table_entry *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : a->row - b->row;
}

static bool agrees(const table_entry *a, const table_entry *b) {
    return a->accuracy == b->accuracy && a->size.parameters == b->size.parameters &&
           a->size.flops == b->size.flops;
}

static genome_text text_of_rank(const search_space *space, size_t rank) {
    genome genes = genome_of_rank(space, rank);
    return genome_print(space, &genes);
}

static bool fill(fitness_table *table, const table_layout *layout, table_entry *entries,
                 int count) {
    const csv_table *csv = layout->csv;
    qsort(entries, (size_t)count, sizeof *entries, by_rank_then_row);
    table->accuracies = allocate(count, sizeof *table->accuracies);
    table->space.listed_sizes = table->sizes = allocate(count, sizeof *table->sizes);
    const table_entry *last = entries;
    for (const table_entry *entry = entries; entry < entries + count; last = entry++) {
        if (entry->rank > table->count)
            break;
        if (entry->rank == last->rank && !agrees(entry, last)) {
            fail("genome %s is also on line %d, with other values",
                 text_of_rank(&table->space, entry->rank).text, csv->rows[last->row].line);
            return row_fault(layout, entry->row);
        }
        table->accuracies[entry->rank] = entry->accuracy;
        table->sizes[entry->rank] = entry->size;
        table->count = entry->rank + 1;
    }
    return table->count == space_genome_count(&table->space) ||
           fail("%s: the row for genome %s is missing, next to line %d; a table must list every "
                "combination of its genes",
                csv->name, text_of_rank(&table->space, table->count).text,
                csv->rows[last->row].line);
}

bool table_from_csv(csv_table *csv, fitness_table *table) {
    static const char *const names[] = {"genome", "accuracy"};
    int columns[COUNT_OF(names)];
    *table = (fitness_table){0};
    if (!csv_find_header(csv, names, COUNT_OF(names), columns))
        return false;
    table_layout layout = {.csv = csv,
                           .genome = columns[0],
                           .accuracy = columns[1],
                           .parameters = csv_column(csv, "parameters"),
                           .flops = csv_column(csv, "flops")};
    if (layout.parameters < 0)
        layout.parameters = csv_column(csv, "params");
    measure_genomes(&layout);
    table_entry *entries = allocate(csv->row_count, sizeof *entries);
    bool valid = find_space(&layout, &table->space);
    for (int row = 0; valid && row < csv->row_count; row++)
        valid = read_entry(&layout, &table->space, row, &entries[row]);
    valid = valid && scale_accuracies(&layout, entries, csv->row_count) &&
            fill(table, &layout, entries, csv->row_count);
    free(entries);
    if (valid)
        drop_partial_sizes(table);
    else
        table_free(table);
    return valid;
}

bool table_read(const char *path, fitness_table *table) {
    csv_table csv;
    if (!csv_read(&csv, path))
        return false;
    bool valid = table_from_csv(&csv, table);
    csv_release(&csv);
    return valid;
}

void table_free(fitness_table *table) {
    free(table->accuracies);
    free(table->sizes);
    *table = (fitness_table){0};
}
