#include <stdint.h>

#include "base/csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    csv_table table;
    if (!csv_from_bytes(&table, "input", (const char *)bytes, size))
        return 0;
    int column = 0;
    (void)csv_find_header(&table, (const char *const[]){"a"}, 1, &column);
    double value;
    for (int row = 0; row < table.row_count; row++)
        (void)csv_number(&table, row, column, &value);
    csv_release(&table);
    return 0;
}
