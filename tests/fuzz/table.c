#include <stdint.h>
#include <stdlib.h>

#include "search/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    csv_table csv;
    fitness_table table;
    if (!csv_from_bytes(&csv, "input", (const char *)bytes, size))
        return 0;
    if (table_from_csv(&csv, &table)) {
        genome last = genome_of_rank(&table.space, table.count - 1), parsed;
        if (!genome_parse(&table.space, genome_print(&table.space, &last).text, &parsed) ||
            !(table_accuracy(&table, &parsed) <= 1))
            abort();
        table_free(&table);
    }
    csv_release(&csv);
    return 0;
}
