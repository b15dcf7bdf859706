#include "run/folder_json.h"

#include <stdio.h>

#include "base/json_fields.h"
#include "base/sealed.h"
#include "settings/layout.h"

#define WORKERS_FILE "iterations/workers.json"

static digest digest_field(const cJSON *object, const char *name) {
    digest value = {};
    const char *text = field_text(object, name);
    snprintf(value.text, sizeof value.text, "%s", text ? text : "");
    return value;
}

/* Takes over `object`. */
static bool store(const char *path, cJSON *object) {
    const bool written = sealed_write_if_changed(path, object);
    cJSON_Delete(object);
    return written;
}

run_manifest manifest_read(void) {
    cJSON *object = sealed_read(MANIFEST_FILE);
    run_manifest manifest = {.ending = digest_field(object, "ending")};
    for (int i = 0; i < OUTPUT_COUNT; i++)
        manifest.outputs[i] = digest_field(object, OUTPUTS[i].name);
    cJSON_Delete(object);
    return manifest;
}

bool manifest_write(const run_manifest *manifest) {
    cJSON *object = cJSON_CreateObject();
    put_text(object, "ending", manifest->ending.text);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (*manifest->outputs[i].text)
            put_text(object, OUTPUTS[i].name, manifest->outputs[i].text);
    return store(MANIFEST_FILE, object);
}

int workers_read(void) {
    cJSON *object = sealed_read(WORKERS_FILE);
    const int workers = field_integer(object, "workers");
    cJSON_Delete(object);
    return workers ? workers : 1;
}

bool workers_write(int workers) {
    cJSON *object = cJSON_CreateObject();
    put_number(object, "workers", workers);
    return store(WORKERS_FILE, object);
}
