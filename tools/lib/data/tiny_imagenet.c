/* Tiny-ImageNet: train/WNID/images/, and val/images/ with its classes in a text file. Its test
 * images have no labels, so its validation images are our test split. */
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "data/pictures.h"
#include "data/readers.h"

#define ANNOTATIONS "val/val_annotations.txt"

static char *required_text(const tree *files, const char *folder, const char *name) {
    int index = reader_find(files, folder, name);
    if (index >= 0)
        return reader_text(files, index);
    fail("%s/%s%s is missing", files->root, folder, name);
    return nullptr;
}

static span word_at(const char *text) {
    return (span){text, (int)strcspn(text, " \t/")};
}

/* Many people move the validation images into a folder a class, as the training images are. */
static void label_by_folder(const tree *files, const char *folder, labelled_picture *by_file) {
    picture_list found = pictures_in(files);
    for (int i = 0; i < found.count; i++) {
        int file = found.indices[i];
        if (strncmp(files->files[file].path, folder, strlen(folder)) != 0)
            continue;
        const char *path = files->files[file].path + strlen(folder);
        bool trains = strncmp(path, "train/", 6) == 0;
        if ((trains || strncmp(path, "val/n", 5) == 0) && strchr(strchr(path, '/') + 1, '/'))
            by_file[file] = (labelled_picture){
                file, path,   word_at(strchr(path, '/') + 1), trains ? SPLIT_TRAINING : SPLIT_TEST,
                0,    nullptr};
    }
    free(found.indices);
}

static bool label_by_annotations(const tree *files, const char *folder, char *annotations,
                                 labelled_picture *by_file) {
    for (char *line; (line = reader_line(&annotations));) {
        span name = word_at(line);
        char *path = text_format("%sval/images/%.*s", folder, name.length, name.text);
        int file = tree_find(files, path);
        if (file < 0)
            fail("%s/%s is missing", files->root, path);
        free(path);
        if (file < 0)
            return false;
        span wnid = word_at(line + name.length + strspn(line + name.length, " \t"));
        by_file[file] = (labelled_picture){
            file, files->files[file].path + strlen(folder), wnid, SPLIT_TEST, 0, nullptr};
    }
    return true;
}

static int by_name(const void *name, const void *entry) {
    return strcasecmp(name, *(char *const *)entry);
}

static char **class_named(const collection *images, const char *wnid) {
    return images->classes
               ? bsearch(wnid, images->class_names, images->classes, sizeof(char *), by_name)
               : nullptr;
}

static bool has_listed_classes(const tree *files, const char *folder, const collection *images) {
    char *text = required_text(files, folder, "wnids.txt"), *rest = text;
    if (!text)
        return false;
    int listed = 0;
    bool found = true;
    for (char *wnid; found && (wnid = reader_line(&rest)); listed++)
        found = class_named(images, wnid) ||
                fail("%s/%strain/%s is missing", files->root, folder, wnid);
    free(text);
    return found && ((listed && listed == images->classes) ||
                     fail("%s/%swnids.txt lists %d classes, but the images have %d", files->root,
                          folder, listed, images->classes));
}

/* words.txt has a line of synonyms for each WordNet id. */
static void name_in_words(const tree *files, const char *folder, collection *images) {
    char *text = required_text(files, folder, "words.txt"), *rest = text;
    char **words = allocate(images->classes, sizeof *words);
    for (char *line; (line = reader_line(&rest));) {
        char **name = class_named(images, strsep(&line, "\t"));
        if (name && line)
            words[name - images->class_names] = strsep(&line, ",");
    }
    for (int c = 0; c < images->classes; c++)
        if (words[c]) {
            free(images->class_names[c]);
            images->class_names[c] = valid_utf8(words[c]);
        }
    free(words);
    free(text);
}

bool read_tiny_imagenet(const tree *files, const char *folder, collection *images) {
    labelled_picture *pictures = allocate(files->count, sizeof *pictures);
    label_by_folder(files, folder, pictures);
    bool sorted_by_class = false;
    for (int i = 0; i < files->count; i++)
        sorted_by_class |= pictures[i].split == SPLIT_TEST;
    char *annotations = sorted_by_class ? nullptr : required_text(files, folder, ANNOTATIONS);
    bool read = sorted_by_class ||
                (annotations && label_by_annotations(files, folder, annotations, pictures));
    int count = 0;
    for (int i = 0; i < files->count; i++)
        if (pictures[i].source)
            pictures[count++] = pictures[i];
    reading job = {.size.most = MAX_IMAGE_SIDE};
    read = read && labelled_classify(pictures, count, images) &&
           has_listed_classes(files, folder, images) &&
           labelled_decode(files, pictures, count, &job, images);
    if (read)
        name_in_words(files, folder, images);
    reading_free(&job);
    free(annotations);
    free(pictures);
    return read;
}
