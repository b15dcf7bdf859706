#include "data/notes.h"

#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The room doubles whenever `count` reaches a power of two. */
static void *with_room(void *items, int count, size_t item_bytes) {
    return count & (count - 1) ? items : reallocate(items, count ? 2L * count : 1, item_bytes);
}

void notes_add_source(source_notes *notes, const char *source) {
    notes->sources = with_room(notes->sources, notes->source_count, sizeof *notes->sources);
    notes->sources[notes->source_count++] = valid_utf8(source);
}

void notes_add_left_out(source_notes *notes, const char *file, const char *reason) {
    notes->left_out = with_room(notes->left_out, notes->left_out_count, sizeof *notes->left_out);
    notes->left_out[notes->left_out_count++] =
        (left_out_picture){valid_utf8(file), valid_utf8(reason)};
}

void notes_free(source_notes *notes) {
    for (int i = 0; i < notes->source_count; i++)
        free(notes->sources[i]);
    for (int i = 0; i < notes->left_out_count; i++) {
        free(notes->left_out[i].file);
        free(notes->left_out[i].reason);
    }
    free(notes->sources);
    free(notes->left_out);
    *notes = (source_notes){0};
}

void notes_tell_left_out(const source_notes *notes, const char *about_the_rest) {
    constexpr int MOST_LINES = 10;
    for (int i = 0; i < notes->left_out_count && i < MOST_LINES; i++)
        notice("left out %s: %s", notes->left_out[i].file, notes->left_out[i].reason);
    if (notes->left_out_count > MOST_LINES)
        notice("left out %d more%s", notes->left_out_count - MOST_LINES, about_the_rest);
}

cJSON *left_out_to_json(const source_notes *notes) {
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < notes->left_out_count; i++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "file", notes->left_out[i].file);
        cJSON_AddStringToObject(entry, "reason", notes->left_out[i].reason);
        cJSON_AddItemToArray(list, entry);
    }
    return list;
}

char *notes_to_json_text(const source_notes *notes) {
    cJSON *json = cJSON_CreateObject(), *sources = cJSON_AddArrayToObject(json, "sources");
    for (int i = 0; i < notes->source_count; i++)
        cJSON_AddItemToArray(sources, cJSON_CreateString(notes->sources[i]));
    cJSON_AddItemToObject(json, "left_out", left_out_to_json(notes));
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

bool notes_from_json_text(const char *text, size_t length, source_notes *notes) {
    *notes = (source_notes){0};
    cJSON *json = cJSON_ParseWithLength(text, length);
    const cJSON *sources = cJSON_GetObjectItem(json, "sources"),
                *left_out = cJSON_GetObjectItem(json, "left_out");
    bool valid = cJSON_IsArray(sources) && cJSON_IsArray(left_out);
    for (const cJSON *each = valid ? sources->child : nullptr; valid && each; each = each->next) {
        valid = cJSON_IsString(each);
        if (valid)
            notes_add_source(notes, each->valuestring);
    }
    for (const cJSON *each = valid ? left_out->child : nullptr; valid && each; each = each->next) {
        const char *file = cJSON_GetStringValue(cJSON_GetObjectItem(each, "file"));
        const char *reason = cJSON_GetStringValue(cJSON_GetObjectItem(each, "reason"));
        valid = file && reason;
        if (valid)
            notes_add_left_out(notes, file, reason);
    }
    cJSON_Delete(json);
    return valid || fail("the data set's notes are damaged");
}

char *valid_utf8(const char *text) {
    iconv_t decoder = iconv_open("UTF-32LE", "UTF-8");
    if ((intptr_t)decoder == -1)
        die("this system's iconv can't read UTF-8");
    size_t left = strlen(text);
    char *valid = allocate(3 * left + 1, 1), *end = valid;
    uint32_t *decoded = allocate(left, sizeof *decoded);
    for (char *next = (char *)text; left;) {
        char *start = next, *out = (char *)decoded;
        size_t room = left * sizeof *decoded;
        iconv(decoder, &next, &left, &out, &room); /* stops at an invalid byte */
        end = mempcpy(end, start, (size_t)(next - start));
        if (left) {
            end += snprintf(end, 4, "%%%02X", (uint8_t)*next++);
            left--;
        }
    }
    free(decoded);
    iconv_close(decoder);
    return valid;
}
