/* The numbers that the paper prints, from paper-tables/cited/. They are compiled in, so that a
 * tool finds them wherever it is installed. */
#pragma once

#include "base/csv.h"

/* The paper's Table 5 to 13; the last holds Table 14 too. */
csv_table cited_table(int number);

const char *cited_text(const csv_table *table, int row, const char *column);

/* NaN where the paper gives none. */
double cited_number(const csv_table *table, int row, const char *column);

/* The row that starts with `key`, or -1. */
int cited_row(const csv_table *table, const char *key);
