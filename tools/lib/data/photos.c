/* Photos with a folder a class. Folders for the splits may lie above the classes or inside each. */
#include <fnmatch.h>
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

#define DECORATED(name) "?(seg_)" name "?([-_ ])?(set|data|dataset|images)*([0-9])"

static bool is_named(span folder, const char *pattern) {
    char name[32];
    if (folder.length >= (int)sizeof name)
        return false;
    *(char *)mempcpy(name, folder.text, folder.length) = '\0';
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static split_kind split_named(span folder) {
    static const char *const patterns[] = {[SPLIT_TRAINING] = DECORATED("train?(ing)"),
                                           [SPLIT_VALIDATION] = DECORATED("val?(id|idation)"),
                                           [SPLIT_TEST] = DECORATED("test?(ing)")};
    split_kind split = SPLIT_TRAINING;
    while (split < SPLIT_NONE && !is_named(folder, patterns[split]))
        split++;
    return split;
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

static bool is_held_out(split_kind split) {
    return split == SPLIT_VALIDATION || split == SPLIT_TEST;
}

/* One folder with a split's name makes no splits: a class may be called "train" or "valid". */
static folder_layout layout_of(const labelled_picture *pictures, int count) {
    bool classes_in_training = false, held_out = false, splits_in_classes = false, doubled = true;
    for (int i = 0; i < count; i++) {
        span first = folder_at(pictures[i].source, 0), second = folder_at(pictures[i].source, 1);
        split_kind split = split_named(first);
        classes_in_training |= split == SPLIT_TRAINING && second.length;
        held_out |= is_held_out(split);
        splits_in_classes |= is_held_out(split_named(second));
        doubled &= split == SPLIT_NONE || split == split_named(second);
    }
    if (classes_in_training && held_out) /* unpacking often doubles: test/test/cats */
        return (folder_layout){doubled ? 2 : 1, 0};
    return (folder_layout){0, splits_in_classes ? 1 : -1};
}

/* Leaves out the pictures that have no class, and returns how many remain. */
static int place(labelled_picture *pictures, int count, folder_layout layout, collection *images) {
    int placed = 0;
    for (int i = 0; i < count; i++) {
        labelled_picture each = pictures[i];
        each.class_name = folder_at(each.source, layout.class_step);
        each.split = layout.split_step < 0 ? SPLIT_TRAINING
                                           : split_named(folder_at(each.source, layout.split_step));
        if (each.split == SPLIT_NONE && layout.split_step > layout.class_step)
            each.split = SPLIT_TRAINING;
        if (!each.class_name.length)
            collection_leave_out(images, each.source, "it is in no class's folder");
        else if (each.split == SPLIT_NONE)
            collection_leave_out(images, each.source, "it is in no train, val or test folder");
        else
            pictures[placed++] = each;
    }
    return placed;
}

/* Taking a split for a class would train a classifier of nonsense, so doubt is a refusal. */
static bool classes_are_no_splits(const tree *files, const labelled_picture *pictures, int count) {
    for (int i = 0; i < count; i++) {
        span name = pictures[i].class_name;
        bool plausible =
            is_named(name, "@(train|valid)") && !folder_at(pictures[i].source, 1).length;
        if (!plausible && split_named(name) != SPLIT_NONE)
            return fail(
                "%s: '%.*s' may be a class or a split; rename the class, or give each split "
                "its classes, as in train/cats/1.jpg and test/cats/2.jpg",
                files->root, name.length, name.text);
    }
    return true;
}

/* The pictures are in the order of their paths, so a class's lie together. */
static bool all_classes_have_splits(const tree *files, const labelled_picture *pictures,
                                    int count) {
    for (int first = 0, end = 0; first < count; first = end) {
        const span name = pictures[first].class_name;
        bool has_splits = false;
        for (; end < count && strncmp(pictures[end].source, name.text, name.length + 1) == 0; end++)
            has_splits |= split_named(folder_at(pictures[end].source, 1)) != SPLIT_NONE;
        if (!has_splits)
            return fail("%s: '%.*s' holds no train, val or test folder, but another folder beside "
                        "it does; split every class alike, or name the folder of classes as DATA",
                        files->root, name.length, name.text);
    }
    return true;
}

static bool has_classes(const tree *files, int pictures, const collection *images) {
    if (images->classes == 1)
        return fail("%s has only one class, '%s'; " PHOTO_LAYOUT, files->root,
                    images->class_names[0]);
    return images->classes ||
           fail("%s has %s; " PHOTO_LAYOUT, files->root,
                pictures ? "no folders of classes" : "no pictures and no known data set");
}

bool read_photos(const tree *files, picture_size size, collection *images) {
    picture_list found = pictures_in(files);
    labelled_picture *pictures = allocate(found.count, sizeof *pictures);
    for (int i = 0; i < found.count; i++)
        pictures[i] = (labelled_picture){.file = found.indices[i],
                                         .source = files->files[found.indices[i]].path};
    images->photos = true;
    strip_wrappers(pictures, found.count);
    folder_layout layout = layout_of(pictures, found.count);
    int count = place(pictures, found.count, layout, images);
    bool read = (layout.split_step >= 0 || classes_are_no_splits(files, pictures, count)) &&
                (layout.split_step < 1 || all_classes_have_splits(files, pictures, count)) &&
                labelled_classify(pictures, count, images) &&
                has_classes(files, found.count, images) &&
                labelled_decode(files, pictures, count, size, images);
    if (read)
        copies_find(images);
    free(pictures);
    free(found.indices);
    return read;
}
