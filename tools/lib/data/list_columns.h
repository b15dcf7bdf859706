/* Which column of a list of labels holds what. */
#pragma once

#include "base/csv.h"
#include "data/span.h"

typedef enum {
    LABEL_IN_COLUMN,
    LABEL_ONE_HOT,   /* the name of the one column that has a 1 */
    LABEL_IN_FOLDER, /* the list has nothing but paths */
} label_place;

/* -1 for a column that the list lacks. */
typedef struct {
    int file, label, split, group;
    label_place place;
} list_columns;

/* As `csv_from_bytes`, and also takes lines such as "cats/1.jpg 3", separated by spaces. */
[[nodiscard]] bool list_table_parse(csv_table *table, const char *name, const char *bytes,
                                    size_t size);

/* Takes the header off `table`, if it has one. `choice` is the name or the number of the labels'
 * column, or nullptr; without one, several columns that could be meant are a failure. */
[[nodiscard]] bool list_columns_find(csv_table *table, const char *choice, list_columns *columns);

/* Empty where the row has none. */
span list_label(const csv_table *table, list_columns columns, int row);
