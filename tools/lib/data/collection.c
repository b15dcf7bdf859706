#include "data/collection.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "data/description.h"

bool collection_grow(collection *images, size_t count, split_kind split) {
    if (count > (size_t)(MAX_IMAGES - images->count))
        return fail("a data set may have at most %d images", MAX_IMAGES);
    int total = images->count + (int)count;
    images->samples = reallocate(images->samples, total, sizeof *images->samples);
    images->identities = reallocate(images->identities, total, sizeof *images->identities);
    images->pixels = reallocate(images->pixels, total, shape_size(images->image));
    for (; images->count < total; images->count++) {
        images->identities[images->count] = (sample_identity){0};
        images->samples[images->count] = (sample){.split = split, .original = images->count};
    }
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

void collection_leave_out(collection *images, const char *source, const char *reason) {
    notes_add_left_out(&images->notes, source, reason);
}

void collection_set_group(collection *images, int index, const char *name, size_t length) {
    images->identities[index].group_name = length ? XXH3_64bits(name, length) | 1 : 0;
}

void collection_set_content(collection *images, int index, const void *file_bytes, size_t size) {
    images->identities[index].content = XXH3_64bits(file_bytes, size);
}

void collection_free(collection *images) {
    class_names_free(images->class_names, images->classes);
    free(images->samples);
    free(images->identities);
    free(images->pixels);
    notes_free(&images->notes);
    *images = (collection){0};
}
