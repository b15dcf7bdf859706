/* The scripts under figures/ and the tables under paper-tables/cited/. They are compiled in, so
 * that a tool finds them wherever it is installed. */
#pragma once

#include "base/csv.h"

/* Defines `name` as the text of the file at `path`, from the repository's root. */
#define ASSET(name, path)     \
    extern const char name[]; \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")

/* One of the paper's own tables, by the name of its file: "5" for table-5.csv. */
csv_table cited_table(const char *name);

const char *cited_text(const csv_table *table, int row, const char *column);

/* NaN where the paper gives none. */
double cited_number(const csv_table *table, int row, const char *column);

/* The row that starts with `key`, or -1. */
int cited_row(const csv_table *table, const char *key);
