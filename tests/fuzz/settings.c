#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "settings/setting_table.h"
#include "settings/settings_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input as a sealed file, as settings.json, and as every setting's name and value. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    cJSON_Delete(sealed_from_bytes("input", (const char *)bytes, size));
    cJSON *object = cJSON_ParseWithLength((const char *)bytes, size);
    run_settings settings;
    if (settings_from_json(object, &settings))
        cJSON_Delete(settings_to_json(&settings));
    cJSON_Delete(object);

    char *text = text_format("%.*s", size < 256 ? (int)size : 256, size ? (const char *)bytes : "");
    setting_named(text);
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        if (setting_parse(&settings, entry, text))
            free(setting_print(&settings, entry));
    settings_free(&settings);
    free(text);
    return 0;
}
