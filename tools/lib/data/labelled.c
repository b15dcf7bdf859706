#include "data/labelled.h"

#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/integers.h"
#include "base/memory.h"
#include "data/pictures.h"

static int compare(span a, span b, int (*order)(const char *, const char *, size_t)) {
    int shared = order(a.text, b.text, smaller(a.length, b.length));
    return shared ? shared : a.length - b.length;
}

static int by_class(const void *first, const void *second) {
    const labelled_picture *a = first, *b = second;
    int order = compare(a->class_name, b->class_name, strncasecmp);
    if (!order)
        order = compare(a->class_name, b->class_name, strncmp);
    return order ? order : a->file - b->file;
}

/* The pictures' names differ at most in letter case. */
static bool classify_alike(labelled_picture *pictures, int count, collection *images) {
    const span *spelling = nullptr;
    bool several = false;
    for (int i = 0; i < count; i++)
        if (pictures[i].split == SPLIT_TRAINING) {
            several |= spelling && compare(*spelling, pictures[i].class_name, strncmp) != 0;
            spelling = &pictures[i].class_name;
        }
    for (int i = 0; i < count; i++) {
        span name = spelling && !several ? *spelling : pictures[i].class_name;
        bool is_new = !i || (several && compare(name, pictures[i - 1].class_name, strncmp) != 0);
        if (is_new && !collection_add_class(images, name.text, name.length))
            return false;
        pictures[i].label = images->classes - 1;
    }
    return true;
}

bool labelled_classify(labelled_picture *pictures, int count, collection *images) {
    qsort(pictures, count, sizeof *pictures, by_class);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               compare(pictures[first].class_name, pictures[end].class_name, strncasecmp) == 0)
            end++;
        if (!classify_alike(pictures + first, end - first, images))
            return false;
    }
    return true;
}

static void keep_one_channel_if_grey(collection *images) {
    size_t count = (size_t)images->count * images->image.height * images->image.width;
    uint8_t *pixels = images->pixels;
    for (size_t i = 0; i < count; i++)
        if (pixels[3 * i] != pixels[3 * i + 1] || pixels[3 * i] != pixels[3 * i + 2])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    images->image.channels = 1;
}

static bool choose_shape(picture_list list, picture_size size, shape *image) {
    int side = size.side;
    if (!side && !pictures_usual_side(list, &side))
        return false;
    if (!size.side && side > size.most)
        side = size.most;
    *image = (shape){side, side, 3};
    return true;
}

bool labelled_decode(const tree *files, const labelled_picture *pictures, int count,
                     picture_size size, collection *images) {
    picture_list list = {files, allocate(count, sizeof(int)), count};
    for (int i = 0; i < count; i++)
        list.indices[i] = pictures[i].file;
    char **faults = allocate(count, sizeof *faults);
    bool decoded = choose_shape(list, size, &images->image) &&
                   collection_grow(images, count, SPLIT_NONE) &&
                   pictures_decode(list, images->image, images->pixels, faults);
    for (int i = 0; decoded && i < count; i++) {
        const labelled_picture *each = &pictures[i];
        images->samples[i] =
            (sample){each->label, faults[i] ? SPLIT_NONE : each->split, i, each->source};
        if (faults[i])
            collection_leave_out(images, each->source, faults[i]);
        free(faults[i]);
    }
    if (decoded)
        keep_one_channel_if_grey(images);
    free(faults);
    free(list.indices);
    return decoded;
}
