#include "paper/cited.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

static const char TABLE_5[] = {
#embed "../../../paper-tables/cited/table-5.csv"
    , 0};
static const char TABLE_6[] = {
#embed "../../../paper-tables/cited/table-6.csv"
    , 0};
static const char TABLE_7[] = {
#embed "../../../paper-tables/cited/table-7.csv"
    , 0};
static const char TABLE_8[] = {
#embed "../../../paper-tables/cited/table-8.csv"
    , 0};
static const char TABLE_9[] = {
#embed "../../../paper-tables/cited/table-9.csv"
    , 0};
static const char TABLE_10[] = {
#embed "../../../paper-tables/cited/table-10.csv"
    , 0};
static const char TABLE_11[] = {
#embed "../../../paper-tables/cited/table-11.csv"
    , 0};
static const char TABLE_12[] = {
#embed "../../../paper-tables/cited/table-12.csv"
    , 0};
static const char TABLE_13_14[] = {
#embed "../../../paper-tables/cited/table-13-14.csv"
    , 0};

csv_table cited_table(int number) {
    static const char *const TEXTS[] = {[5] = TABLE_5, TABLE_6,  TABLE_7,  TABLE_8,    TABLE_9,
                                        TABLE_10,      TABLE_11, TABLE_12, TABLE_13_14};
    csv_table table;
    must(csv_from_bytes(&table, "a cited table", TEXTS[number], strlen(TEXTS[number])) &&
         csv_find_header(&table, nullptr, 0, nullptr));
    return table;
}

const char *cited_text(const csv_table *table, int row, const char *column) {
    return row < 0 ? "" : csv_text(table, row, csv_column(table, column));
}

double cited_number(const csv_table *table, int row, const char *column) {
    double value;
    return row >= 0 && csv_number(table, row, csv_column(table, column), &value) ? value : NAN;
}

int cited_row(const csv_table *table, const char *key) {
    for (int row = 0; row < table->row_count; row++)
        if (strcmp(csv_text(table, row, 0), key) == 0)
            return row;
    return -1;
}
