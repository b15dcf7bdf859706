#include "data/finder.h"
#include "data/list_columns.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool is_in_training(const char *path, const void *) {
    return strstr(path, "train/");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static tree_file pictures[] = {
        {.path = "001.png"}, {.path = "test/a/1.jpg"}, {.path = "train/a/1.jpg"}};
    csv_table table;
    if (!list_table_parse(&table, "input", (const char *)bytes, size))
        return 0;
    finder index = {.files = &(tree){.files = pictures, .count = 3}};
    list_columns columns;
    const bool found = list_columns_find(&table, size % 8 ? nullptr : "2", &columns);
    for (int row = 0, file; found && row < table.row_count; row++)
        if (finder_find(&index, span_of(""), csv_text(&table, row, columns.file), is_in_training,
                        nullptr, &file))
            span_is_number(list_label(&table, columns, row));
    finder_free(&index);
    csv_release(&table);
    return 0;
}
