/* A folder or archive of photos. Folders for the splits may lie above the classes or inside each.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "data/classes.h"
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

/* The folders that could name the class: those from `step` on, up to one that names a split. */
static span class_folders(const char *path, int step, split_kind *split_below) {
    span folders = folder_at(path, step);
    *split_below = SPLIT_NONE;
    for (span next; folders.length && (next = folder_at(path, ++step)).length &&
                    (*split_below = split_named(next)) == SPLIT_NONE;)
        folders.length += 1 + next.length;
    return folders;
}

/* Leaves out the pictures that have no class or no split, and returns how many remain. */
static int keep_placed(labelled_picture *pictures, int count, const char *classless,
                       collection *images) {
    int placed = 0;
    for (int i = 0; i < count; i++)
        if (!pictures[i].class_name.length)
            collection_leave_out(images, pictures[i].source, classless);
        else if (pictures[i].split == SPLIT_NONE)
            collection_leave_out(images, pictures[i].source,
                                 "it is in no train, val or test folder");
        else
            pictures[placed++] = pictures[i];
    return placed;
}

static void place(labelled_picture *pictures, int count, folder_layout layout) {
    for (labelled_picture *each = pictures; each < pictures + count; each++) {
        split_kind below;
        each->class_name = class_folders(each->source, layout.class_step, &below);
        each->split = layout.split_step == 0 ? split_named(folder_at(each->source, 0))
                      : below == SPLIT_NONE  ? SPLIT_TRAINING
                                             : below;
    }
}

/* Taking a split for a class would train a classifier of nonsense, so doubt is a refusal. */
static bool classes_are_no_splits(const tree *files, const labelled_picture *pictures, int count) {
    for (int i = 0; i < count; i++) {
        span name = folder_at(pictures[i].source, 0);
        bool plausible =
            span_matches(name, "@(train|valid)") && !folder_at(pictures[i].source, 1).length;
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
        const span name = folder_at(pictures[first].source, 0);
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

static bool has_classes(const tree *files, int pictures, const reading *job,
                        const collection *images) {
    if (images->classes == 1 && !job->model)
        return fail("%s has only one class, '%s'; " PHOTO_LAYOUT, files->root,
                    images->class_names[0]);
    return images->classes ||
           fail("%s has %s; " PHOTO_LAYOUT, files->root,
                pictures ? "no folders of classes" : "no pictures and no known data set");
}

static bool label_by_folders(const tree *files, const reading *job, labelled_picture *pictures,
                             int *count, collection *images) {
    const folder_layout layout = layout_of(pictures, *count);
    place(pictures, *count, layout);
    *count = keep_placed(pictures, *count, "it is in no class's folder", images);
    return (layout.split_step >= 0 || classes_are_no_splits(files, pictures, *count)) &&
           (layout.split_step < 1 || all_classes_have_splits(files, pictures, *count)) &&
           (classes_from_folders(job, pictures, *count) || fail("%s: %s", files->root, failure()));
}

static bool label_by_names(const tree *files, const reading *job, labelled_picture *pictures,
                           int *count, collection *images) {
    if (!classes_from_names(job, pictures, *count))
        return fail("%s: %s", files->root, failure());
    *count = keep_placed(pictures, *count, "its name holds no class", images);
    return true;
}

/* Whether the pictures all lie in one folder, or in one for each split. If so, sets their splits.
 */
static bool lie_together(labelled_picture *pictures, int count) {
    span only = {"", 0};
    bool several = false, all_are_splits = true;
    for (labelled_picture *each = pictures; each < pictures + count; each++) {
        const span folder = folder_at(each->source, 0), inner = folder_at(each->source, 1);
        if ((inner.length && span_compare(folder, inner)) || folder_at(each->source, 2).length)
            return false;
        each->split = split_named(folder);
        several |= only.length && folder.length && span_compare(only, folder);
        all_are_splits &= !folder.length || each->split != SPLIT_NONE;
        only = folder.length ? folder : only;
    }
    for (int i = 0; !several && i < count; i++)
        pictures[i].split = SPLIT_TRAINING;
    return !several || all_are_splits;
}

static bool could_label(const char *path) {
    const span name = span_of(basename(path));
    return span_matches(name, "@(*.[ct]sv|train.txt|labels.txt)") &&
           !span_matches(name, "?(*[-_ ])@(test|val?(id|idation)|*submission|classes)[-_. ]*");
}

/* Sets `index` to the one list that could label the pictures, or -1. */
static bool find_list(const tree *files, int *index) {
    *index = -1;
    for (int i = 0; i < files->count; i++) {
        if (!could_label(files->files[i].path))
            continue;
        if (*index >= 0)
            return fail(
                "%s has no folders of classes, and several lists (%s and %s); name one as DATA",
                files->root, files->files[*index].path, files->files[i].path);
        *index = i;
    }
    return true;
}

/* Names such as site_12.jpg may hold no class, so a faulty list gives way to them only by choice.
 */
static bool names_are_chosen(const reading *job) {
    return job->model || (job->labels && span_matches(span_of(job->labels), "@(top|deepest)")) ||
           fail("%s; or take the classes from the files' names with LABELS=top", failure());
}

/* Folders such as images_part_1 and images_part_2 look like classes. */
static void tell_of_list(const tree *files) {
    for (int i = 0; i < files->count; i++)
        if (could_label(files->files[i].path)) {
            char *path = tree_full_path(files, i);
            notice("taking the folders for the classes; if they are in %s, name that as DATA",
                   path);
            free(path);
            return;
        }
}

bool read_photos(const tree *files, label_list *list, reading *job, collection *images) {
    picture_list found = pictures_in(files);
    int count = found.count, list_index = -1;
    labelled_picture *pictures = allocate(count, sizeof *pictures);
    for (int i = 0; i < count; i++)
        pictures[i] = (labelled_picture){.file = found.indices[i],
                                         .source = files->files[found.indices[i]].path};
    images->photos = true;
    strip_wrappers(pictures, count);
    const bool together = count && lie_together(pictures, count) &&
                          !model_has_class(job, folder_at(pictures[0].source, 0));
    const bool named = together && names_hold_classes(job, pictures, count);
    const bool list_is_sound =
        !together || (find_list(files, &list_index) &&
                      (list_index < 0 || list_open_in(list, files, list_index, job)));
    bool read = list_is_sound || (named && names_are_chosen(job));
    if (list_is_sound && list_index >= 0)
        read = list_read(list, files, job, images);
    else
        read = read &&
               (named ? label_by_names : label_by_folders)(files, job, pictures, &count, images) &&
               labelled_classify(pictures, count, images) &&
               has_classes(files, found.count, job, images) &&
               labelled_decode(files, pictures, count, job, images);
    if (read && !together && !job->model)
        tell_of_list(files);
    free(pictures);
    free(found.indices);
    return read;
}
