#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "settings/setting_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input as every setting's value, and as a sealed file. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    cJSON_Delete(sealed_from_bytes("input", (const char *)bytes, size));
    char *text = text_format("%.*s", size < 256 ? (int)size : 256, size ? (const char *)bytes : "");
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        cJSON_Delete(setting_parse(entry, text));
    free(text);
    return 0;
}
