/* A fitness table: a CSV with the columns `genome` and `accuracy`, and perhaps `parameters` and
 * `flops`. Its genes and their choices follow from the file, and it lists every genome. */
#pragma once

#include "base/csv.h"
#include "space/space.h"

typedef struct {
    search_space space; /* valid until `table_free` */
    size_t count;
    double *accuracies;  /* fractions, by `genome_rank` */
    network_size *sizes; /* likewise */
} fitness_table;

/* Fails with a line that names the file and the row. */
[[nodiscard]] bool table_read(const char *path, fitness_table *table);
[[nodiscard]] bool table_from_csv(csv_table *csv, fitness_table *table);

void table_free(fitness_table *table);

static inline double table_accuracy(const fitness_table *table, const genome *genes) {
    return table->accuracies[genome_rank(&table->space, genes)];
}
