#include "data/arrays.h"

#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "data/readers.h"

#define NAMED(role, split) "@(" role "?(_)" split "|" split "?(_)" role ").npy"
#define BY_SPLIT(role) \
    {NAMED(role, "?(train|training)"), NAMED(role, "val?(id|idation)"), NAMED(role, "test")}

static const char *const PICTURE_NAMES[SPLIT_NONE] = BY_SPLIT("@(x|images|imgs|data)");
static const char *const LABEL_NAMES[SPLIT_NONE] = BY_SPLIT("@(y|labels|targets)");

static int array_named(const tree *files, const char *pattern) {
    for (int i = 0; i < files->count; i++)
        if (span_matches(span_of(basename(files->files[i].path)), pattern))
            return i;
    return -1;
}

bool arrays_are_in(const tree *files) {
    for (int i = 0; i < files->count; i++)
        if (has_picture_name(files->files[i].path))
            return false;
    return array_named(files, "*.npy") >= 0;
}

/* (N, H, W), (N, H, W, C) or, as PyTorch has them, (N, C, H, W). */
static bool shape_of_pictures(const npy_array *array, raster *first) {
    const size_t *sizes = array->sizes;
    const bool planar = array->axes == 4 && sizes[3] > MAX_CHANNELS && sizes[1] <= MAX_CHANNELS;
    const size_t height = sizes[1 + planar], width = sizes[2 + planar],
                 channels = array->axes == 3 ? 1 : sizes[planar ? 1 : 3];
    if (array->axes < 3 || !strchr("uifb", array->type.kind) || channels == 2 ||
        channels > MAX_CHANNELS)
        return fail(
            "it must hold numbers in the shape (pictures, height, width), perhaps with 1, 3 "
            "or 4 channels");
    if (height * width > MAX_PICTURE_PIXELS || sizes[0] > MAX_IMAGES)
        return fail("it has more than %d pictures, or more than %d pixels in one", MAX_IMAGES,
                    MAX_PICTURE_PIXELS);
    *first = (raster){{(int)height, (int)width, (int)channels}, array->type, array->values, planar};
    return true;
}

static char *text_label(number_type type, const uint8_t *item) {
    char *text = allocate(type.bytes + 1, 1), *end = text;
    if (type.kind == 'S')
        return memcpy(text, item, type.bytes);
    size_t left = type.bytes, room = type.bytes;
    iconv_t encoder = iconv_open("UTF-8", "UTF-32LE");
    iconv(encoder, (char **)&item, &left, &end, &room);
    iconv_close(encoder);
    return text;
}

/* The place of the one 1 among zeros, or NaN. */
static double hot_place(const npy_array *labels, size_t row) {
    double place = NAN;
    for (size_t c = 0, width = labels->sizes[1]; c < width; c++) {
        const double value = number_at(labels->type, labels->values, row * width + c);
        if (value != 0 && (value != 1 || !isnan(place)))
            return NAN;
        place = value == 1 ? (double)c : place;
    }
    return place;
}

static char *label_at(const npy_array *labels, size_t row) {
    const bool one_hot = labels->axes == 2 && labels->sizes[1] > 1;
    if (!strchr("uifb", labels->type.kind))
        return one_hot ? nullptr
                       : text_label(labels->type, labels->values + row * labels->type.bytes);
    const double value =
        one_hot ? hot_place(labels, row) : number_at(labels->type, labels->values, row);
    return isfinite(value) && value == floor(value) ? text_format("%.0f", value + 0.0) : nullptr;
}

bool arrays_add(array_set *set, span name, const npy_array *pictures, const npy_array *labels,
                split_kind split) {
    raster picture = {};
    if (!shape_of_pictures(pictures, &picture))
        return false;
    const size_t count = pictures->sizes[0], total = set->pictures.count + count;
    if (labels->axes > 2 || labels->sizes[0] != count)
        return fail("it has %zu pictures, and its labels are not one for each", count);
    set->pictures.rasters = reallocate(set->pictures.rasters, total, sizeof(raster));
    set->labelled = reallocate(set->labelled, total, sizeof *set->labelled);
    set->labels = reallocate(set->labels, total, sizeof *set->labels);
    for (size_t i = 0; i < count; i++) {
        const int index = set->pictures.count;
        char source[80];
        snprintf(source, sizeof source, "%.*s[%zu]", SPAN_ARGUMENTS(name), i);
        if (!tree_add(&set->pictures, source, 0, 0))
            return false;
        const char *label = set->labels[index] = label_at(labels, i);
        if (!label || !*label)
            return fail(
                "the label of %s is not one class: a whole number, a name, or a 1 among zeros",
                source);
        picture.values = pictures->values + i * shape_size(picture.size) * picture.type.bytes;
        set->pictures.rasters[index] = picture;
        set->labelled[index] = (labelled_picture){.file = index,
                                                  .source = set->pictures.files[index].path,
                                                  .class_name = span_of(label),
                                                  .split = split};
    }
    return true;
}

static bool open_array(const tree *files, int index, mapping *file, npy_array *array) {
    return (tree_map(files, index, file) && npy_parse(*file, array)) || reader_blame(files, index);
}

/* A contest's test pictures have no labels, and are passed over. */
static bool read_split(array_set *set, const tree *files, split_kind split) {
    const int pictures = array_named(files, PICTURE_NAMES[split]),
              labels = array_named(files, LABEL_NAMES[split]);
    if (pictures >= 0 && labels < 0 && set->pictures.count)
        notice("passing over %s: it has no labels", files->files[pictures].path);
    if (pictures < 0 || labels < 0)
        return true;
    span name = span_of(basename(files->files[pictures].path));
    name.length -= (int)strlen(".npy");
    mapping file = {};
    npy_array values = {};
    const bool read = open_array(files, pictures, &set->files[split], &set->arrays[split]) &&
                      open_array(files, labels, &file, &values) &&
                      (arrays_add(set, name, &set->arrays[split], &values, split) ||
                       reader_blame(files, pictures));
    npy_free(&values);
    mapping_close(&file);
    return read;
}

bool arrays_read(array_set *set, const tree *files, reading *job, collection *images) {
    set->pictures.root = text_format("%s", files->root);
    for (split_kind split = SPLIT_TRAINING; split < SPLIT_NONE; split++)
        if (!read_split(set, files, split))
            return false;
    const int count = set->pictures.count;
    if (!count || (!job->model && set->labelled[0].split != SPLIT_TRAINING))
        return fail("%s has arrays such as '%s'; it needs x_train and y_train, or train_images and "
                    "train_labels",
                    files->root, files->files[array_named(files, "*.npy")].path);
    images->photos = true;
    return labelled_classify_values(set->labelled, count, images) &&
           labelled_decode(&set->pictures, set->labelled, count, job, images);
}

void arrays_free(array_set *set) {
    for (split_kind split = SPLIT_TRAINING; split < SPLIT_NONE; split++) {
        npy_free(&set->arrays[split]);
        mapping_close(&set->files[split]);
    }
    for (int i = 0; i < set->pictures.count; i++)
        free(set->labels[i]);
    free(set->labels);
    free(set->labelled);
    tree_close(&set->pictures);
    *set = ARRAY_SET_EMPTY;
}
