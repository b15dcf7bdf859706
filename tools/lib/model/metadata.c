#include "model/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void metadata_add(metadata *list, const char *key, const char *value) {
    list->entries = reallocate(list->entries, list->count + 1, sizeof *list->entries);
    list->entries[list->count++] =
        (metadata_entry){text_format("%s", key), text_format("%s", value)};
}

const char *metadata_find(const metadata *list, const char *key) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->entries[i].key, key) == 0)
            return list->entries[i].value;
    return nullptr;
}

void metadata_free(metadata *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->entries[i].key);
        free(list->entries[i].value);
    }
    free(list->entries);
    *list = (metadata){};
}
