#include "data/collection.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "data/description.h"

bool collection_grow(collection *images, size_t count, split_kind split) {
    if (count > (size_t)(MAX_IMAGES - images->count))
        return fail("a data set may have at most %d images", MAX_IMAGES);
    int total = images->count + (int)count;
    images->samples = reallocate(images->samples, total, sizeof *images->samples);
    images->pixels = reallocate(images->pixels, total, shape_size(images->image));
    for (; images->count < total; images->count++)
        images->samples[images->count] = (sample){.split = split, .original = images->count};
    return true;
}

bool collection_add_class(collection *images, const char *name, size_t length) {
    if (images->classes == MAX_CLASSES)
        return fail("a data set may have at most %d classes", MAX_CLASSES);
    char *cut = text_format("%.*s", (int)length, name);
    images->class_names = reallocate(images->class_names, images->classes + 1, sizeof(char *));
    images->class_names[images->classes++] = valid_utf8(cut);
    free(cut);
    return true;
}

bool collection_number_classes(collection *images, int classes) {
    char name[12];
    while (images->classes < classes)
        if (!collection_add_class(images, name, snprintf(name, sizeof name, "%d", images->classes)))
            return false;
    return true;
}

static void add_text(cJSON *object, const char *name, const char *text) {
    char *valid = valid_utf8(text);
    cJSON_AddStringToObject(object, name, valid);
    free(valid);
}

void collection_leave_out(collection *images, const char *source, const char *reason) {
    if (!images->left_out)
        images->left_out = cJSON_CreateArray();
    cJSON *entry = cJSON_CreateObject();
    add_text(entry, "file", source);
    add_text(entry, "reason", reason);
    cJSON_AddItemToArray(images->left_out, entry);
}

void collection_free(collection *images) {
    class_names_free(images->class_names, images->classes);
    free(images->samples);
    free(images->pixels);
    cJSON_Delete(images->left_out);
    *images = (collection){0};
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
