/* The scripts under figures/ and the tables under paper-tables/cited/. They are compiled in, so
 * that a tool finds them wherever it is installed. */
#pragma once

#include "base/csv.h"

/* Defines `name` as the text of the file at `path`, from the repository's root. */
#define ASSET(name, path)      \
    extern const char(name)[]; \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")

/* The paper's Table 5 to 13; the last holds Table 14 too. */
csv_table cited_table(int number);

const char *cited_text(const csv_table *table, int row, const char *column);

/* NaN where the paper gives none. */
double cited_number(const csv_table *table, int row, const char *column);

/* The row that starts with `key`, or -1. */
int cited_row(const csv_table *table, const char *key);
