/* Photos with a folder a class. Folders for the splits may lie above the classes or inside each. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "data/copies.h"
#include "data/pictures.h"
#include "data/readers.h"

/* The step of the path at which a picture's class and split are named. */
typedef struct {
    int class_step, split_step; /* `split_step` is -1 where the folders give no splits */
} folder_layout;

/* The `step`th folder of a path, from 0; it is empty where the file lies higher. */
static span folder_at(const char *path, int step) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (step-- == 0)
            return (span){path, (int)(slash - path)};
    return (span){"", 0};
}

static split_kind split_named(span folder) {
    static const struct {
        const char *name;
        split_kind split;
    } names[] = {{"train", SPLIT_TRAINING},        {"training", SPLIT_TRAINING},
                 {"val", SPLIT_VALIDATION},        {"valid", SPLIT_VALIDATION},
                 {"validation", SPLIT_VALIDATION}, {"test", SPLIT_TEST},
                 {"testing", SPLIT_TEST}};
    for (int i = 0; i < COUNT_OF(names); i++)
        if ((size_t)folder.length == strlen(names[i].name) &&
            strncasecmp(folder.text, names[i].name, folder.length) == 0)
            return names[i].split;
    return SPLIT_NONE;
}

/* The one folder that holds all the others, as an archive often has, or an empty span. */
static span wrapper_of(const labelled_picture *pictures, int count) {
    span wrapper = {"", 0};
    bool has_subfolders = false;
    for (int i = 0; i < count; i++) {
        span folder = folder_at(pictures[i].source, 0);
        if (!folder.length)
            continue;
        if (wrapper.length && strncmp(folder.text, wrapper.text, wrapper.length + 1) != 0)
            return (span){"", 0};
        wrapper = folder;
        has_subfolders |= folder_at(pictures[i].source, 1).length > 0;
    }
    return has_subfolders ? wrapper : (span){"", 0};
}

static void strip_wrappers(labelled_picture *pictures, int count) {
    for (span wrapper; (wrapper = wrapper_of(pictures, count)).length;)
        for (int i = 0; i < count; i++)
            if (folder_at(pictures[i].source, 0).length)
                pictures[i].source += wrapper.length + 1;
}

/* A class may be called "train", so one such folder alone makes no split. */
static folder_layout layout_of(const labelled_picture *pictures, int count) {
    bool classes_in_training = false, held_out = false, splits_in_classes = true;
    for (int i = 0; i < count; i++) {
        span first = folder_at(pictures[i].source, 0), second = folder_at(pictures[i].source, 1);
        split_kind split = split_named(first);
        classes_in_training |= split == SPLIT_TRAINING && second.length;
        held_out |= split == SPLIT_VALIDATION || split == SPLIT_TEST;
        splits_in_classes &= !first.length || split_named(second) != SPLIT_NONE;
    }
    if (classes_in_training && held_out)
        return (folder_layout){1, 0};
    return (folder_layout){0, splits_in_classes ? 1 : -1};
}

/* Leaves out the pictures that have no class, and returns how many remain. */
static int place(labelled_picture *pictures, int count, collection *images) {
    strip_wrappers(pictures, count);
    folder_layout layout = layout_of(pictures, count);
    int placed = 0;
    for (int i = 0; i < count; i++) {
        labelled_picture each = pictures[i];
        each.class_name = folder_at(each.source, layout.class_step);
        each.split = layout.split_step < 0 ? SPLIT_TRAINING
                                           : split_named(folder_at(each.source, layout.split_step));
        if (!each.class_name.length)
            collection_leave_out(images, each.source, "it is in no class's folder");
        else if (each.split == SPLIT_NONE)
            collection_leave_out(images, each.source, "it is in no train, val or test folder");
        else
            pictures[placed++] = each;
    }
    return placed;
}

static bool has_classes(const tree *files, int pictures, const collection *images) {
    int splits = 0;
    for (int c = 0; c < images->classes; c++) {
        const char *name = images->class_names[c];
        splits += split_named((span){name, (int)strlen(name)}) != SPLIT_NONE;
    }
    if (images->classes > 1 && splits < images->classes)
        return true;
    if (images->classes == 1 && !splits)
        return fail("%s has only one class, '%s'; " PHOTO_LAYOUT, files->root,
                    images->class_names[0]);
    return fail("%s has %s; " PHOTO_LAYOUT, files->root,
                pictures ? "no folders of classes" : "no pictures and no known data set");
}

bool read_photos(const tree *files, picture_size size, collection *images) {
    picture_list found = pictures_in(files);
    labelled_picture *pictures = allocate(found.count, sizeof *pictures);
    for (int i = 0; i < found.count; i++)
        pictures[i] = (labelled_picture){.file = found.indices[i],
                                         .source = files->files[found.indices[i]].path};
    images->photos = true;
    int count = place(pictures, found.count, images);
    bool read = labelled_classify(pictures, count, images) &&
                has_classes(files, found.count, images) &&
                labelled_decode(files, pictures, count, size, images);
    if (read)
        copies_find(images);
    free(pictures);
    free(found.indices);
    return read;
}
