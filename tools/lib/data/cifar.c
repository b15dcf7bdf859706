/* CIFAR's binary format: records of label bytes, then a 32x32 plane each of red, green and blue. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "data/readers.h"

constexpr int SIDE = 32;
constexpr int PLANE = SIDE * SIDE;
constexpr int OFFICIAL_BATCHES = 5;

bool cifar_parse(mapping file, int label_bytes, int classes, split_kind split, collection *images) {
    size_t record_bytes = (size_t)label_bytes + 3 * (size_t)PLANE;
    if (!file.size || file.size % record_bytes)
        return fail("it is cut short or not CIFAR's: its %zu bytes are not whole records of %zu",
                    file.size, record_bytes);
    images->image = (shape){SIDE, SIDE, 3};
    int first = images->count;
    if (!collection_grow(images, file.size / record_bytes, split))
        return false;
    for (int i = first; i < images->count; i++) {
        const uint8_t *planes = file.bytes + (i - first) * record_bytes + label_bytes;
        int label = planes[-1]; /* in CIFAR-100, the fine one */
        if (label >= classes)
            return fail("image %d has the label %d; labels run from 0 to %d", i - first + 1, label,
                        classes - 1);
        images->samples[i].label = label;
        uint8_t *pixel = collection_image(images, i);
        for (int p = 0; p < PLANE; p++, pixel += 3) {
            pixel[0] = planes[p];
            pixel[1] = planes[PLANE + p];
            pixel[2] = planes[2 * PLANE + p];
        }
    }
    return true;
}

static bool read_batch(const tree *files, const char *folder, const char *name, int label_bytes,
                       split_kind split, collection *images) {
    int index = reader_find(files, folder, name);
    if (index < 0)
        return fail("%s/%s%s is missing", files->root, folder, name);
    mapping file;
    bool read = tree_map(files, index, &file) &&
                cifar_parse(file, label_bytes, images->classes, split, images);
    mapping_close(&file);
    return read || reader_blame(files, index);
}

/* Without the file of names, the classes are numbered. */
static bool read_names(const tree *files, const char *folder, const char *name, int classes,
                       collection *images) {
    int index = reader_find(files, folder, name);
    if (index < 0)
        return collection_number_classes(images, classes);
    char *text = reader_text(files, index), *rest = text;
    if (!text)
        return false;
    for (char *line; images->classes <= classes && (line = reader_line(&rest));)
        collection_add_class(images, line, strlen(line));
    free(text);
    if (images->classes == classes)
        return true;
    fail("it must name %d classes, one a line", classes);
    return reader_blame(files, index);
}

bool read_cifar10(const tree *files, const char *folder, collection *images) {
    if (!read_names(files, folder, "batches.meta.txt", 10, images))
        return false;
    for (int batch = 1;; batch++) {
        char name[32];
        snprintf(name, sizeof name, "data_batch_%d.bin", batch);
        if (batch > OFFICIAL_BATCHES && reader_find(files, folder, name) < 0)
            return read_batch(files, folder, "test_batch.bin", 1, SPLIT_TEST, images);
        if (!read_batch(files, folder, name, 1, SPLIT_TRAINING, images))
            return false;
    }
}

bool read_cifar100(const tree *files, const char *folder, collection *images) {
    return read_names(files, folder, "fine_label_names.txt", 100, images) &&
           read_batch(files, folder, "train.bin", 2, SPLIT_TRAINING, images) &&
           read_batch(files, folder, "test.bin", 2, SPLIT_TEST, images);
}
