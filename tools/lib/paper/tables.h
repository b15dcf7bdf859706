/* The paper's data tables, with our runs beside its numbers. Each fills an empty sheet. */
#pragma once

#include "render/sheet.h"
#include "report/record.h"
#include "stats/ranks.h"

bool table_5(sheet *table, const record *run);
bool table_6(sheet *table, const record *run);
bool table_7(sheet *table, const record *run);
bool table_8(sheet *table, const record *run);
bool table_9(sheet *table, const record *run);
bool table_10(sheet *table, const record *run);
bool table_11(sheet *table, const record *runs, int count);
bool table_12(sheet *table, const record *run);
bool table_13(sheet *table, const record *run);
bool table_14(sheet *table, const record *run);

/* What each run did and cost, and its winner beside random networks. */
bool table_runs(sheet *table, const record *runs, int count);

/* The paper's claims on these runs' experiments, each with a verdict. */
bool table_claims(sheet *table, const record *runs, int count);

/* The paper's test: `later`'s changes of fitness against `earlier`'s, paired by crow and iteration.
 * A pair with a failed candidate is left out. */
signed_rank compare_changes(const track *later, const track *earlier, measure by);

/* The 95% interval that the number of validation images alone gives a method's best top-1. */
interval best_interval(const record *run, const track *of);

/* A row of the cited Tables 13 and 14, with the Z and p that follow from its rank sums. */
signed_rank cited_test(const csv_table *paper, int row);

static const double SIGNIFICANCE = 0.05;
