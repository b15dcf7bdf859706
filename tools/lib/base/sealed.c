#include "base/sealed.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json_fields.h"
#include "base/memory.h"

#define OPENING "{\n\t\"checksum\":\t\""

constexpr size_t SUM_START = sizeof OPENING - 1;
constexpr size_t SUM_LENGTH = sizeof(digest) - 1;
constexpr size_t BODY_START = SUM_START + SUM_LENGTH;

bool sealed_write(const char *path, const cJSON *object) {
    char *fields = cJSON_Print(object);
    if (!fields)
        return fail("out of memory");
    char *text = text_format(OPENING "%*s\",\n\t\"format\":\t%d%s%s\n", (int)SUM_LENGTH, "",
                             RUN_FORMAT, object->child ? "," : "", fields + strlen("{"));
    size_t size = strlen(text);
    memcpy(text + SUM_START, digest_of(text + BODY_START, size - BODY_START).text, SUM_LENGTH);
    bool written = file_write(path, text, size);
    free(text);
    free(fields);
    return written;
}

static bool seal_holds(const char *bytes, size_t size) {
    return size > BODY_START && memcmp(bytes, OPENING, SUM_START) == 0 &&
           memcmp(bytes + SUM_START, digest_of(bytes + BODY_START, size - BODY_START).text,
                  SUM_LENGTH) == 0;
}

cJSON *sealed_from_bytes(const char *name, const char *bytes, size_t size) {
    cJSON *object = seal_holds(bytes, size) ? cJSON_ParseWithLength(bytes, size) : nullptr;
    if (field_integer(object, "format") != RUN_FORMAT) {
        fail(object ? "%s has the format of another release of crow-nas" : "%s is damaged", name);
        cJSON_Delete(object);
        return nullptr;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(object, "checksum");
    cJSON_DeleteItemFromObjectCaseSensitive(object, "format");
    return object;
}

cJSON *sealed_read(const char *path) {
    size_t size;
    char *bytes = file_read(path, &size);
    cJSON *object = bytes ? sealed_from_bytes(path, bytes, size) : nullptr;
    free(bytes);
    return object;
}

bool sealed_write_if_changed(const char *path, const cJSON *object) {
    cJSON *old = sealed_read(path);
    const bool same = cJSON_Compare(old, object, true);
    cJSON_Delete(old);
    return same || sealed_write(path, object);
}

bool sealed_is_intact(const char *path) {
    size_t size;
    char *bytes = file_read(path, &size);
    bool intact = bytes && seal_holds(bytes, size);
    free(bytes);
    return intact;
}

digest file_digest(const char *path) {
    size_t size;
    char *bytes = file_read(path, &size);
    digest sum = bytes ? digest_of(bytes, size) : (digest){""};
    free(bytes);
    return sum;
}

bool file_copy(const char *source, const char *target) {
    size_t size;
    char *bytes = file_read(source, &size);
    bool copied = bytes && file_write(target, bytes, size);
    free(bytes);
    return copied;
}
