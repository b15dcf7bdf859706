/* The paper's data tables, with our runs beside its numbers. Each fills an empty table. */
#pragma once

#include "render/text_table.h"
#include "report/record.h"
#include "stats/ranks.h"

[[nodiscard]] bool table_5(text_table *table, const record *run);
[[nodiscard]] bool table_6(text_table *table, const record *run);
[[nodiscard]] bool table_7(text_table *table, const record *run);
[[nodiscard]] bool table_8(text_table *table, const record *run);
[[nodiscard]] bool table_9(text_table *table, const record *run);
[[nodiscard]] bool table_10(text_table *table, const record *run);
[[nodiscard]] bool table_11(text_table *table, const record *runs, int count);
[[nodiscard]] bool table_12(text_table *table, const record *run);
[[nodiscard]] bool table_13(text_table *table, const record *run);

/* The pairs of one of Table 14's tests, for the `wilcoxon` tool. `name` is the later method and the
 * measure, as in "bcsa-ts.top-1". */
[[nodiscard]] bool table_pairs(text_table *table, const record *run, const char *name);

/* From that tool's NAME.json files in `test_folder`. With nullptr it computes the tests itself. */
[[nodiscard]] bool table_14(text_table *table, const record *run, const char *test_folder);

/* What each run did and cost, and its winner beside random networks. */
[[nodiscard]] bool table_runs(text_table *table, const record *runs, int count);

/* The paper's claims on these runs' experiments, each with a verdict. */
[[nodiscard]] bool table_claims(text_table *table, const record *runs, int count);

/* The paper's test: `later`'s changes of fitness against `earlier`'s, paired by crow and iteration.
 * A pair with a failed candidate is left out. */
signed_rank compare_changes(const track *later, const track *earlier, measure by);

/* The 95% interval that the number of validation images alone gives a method's best top-1. */
interval best_interval(const record *run, const track *of);

constexpr double SIGNIFICANCE = 0.05;
