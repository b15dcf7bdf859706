/* Tells which official layout a tree has, by the names of its files. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "data/readers.h"

typedef struct {
    const char *pattern; /* of a file's name */
    bool (*read)(const tree *files, const char *folder, collection *images);
} layout;

static bool refuse_pickles(const tree *files, const char *folder, collection *images) {
    (void)folder, (void)images;
    return fail("%s holds CIFAR's Python version; use its binary version", files->root);
}

static const layout LAYOUTS[] = {
    {"t*-*[-.]idx[13]-ubyte*", read_idx},    {"data_batch_*.bin", read_cifar10},
    {"test_batch.bin", read_cifar10},        {"train.bin", read_cifar100},
    {"fine_label_names.txt", read_cifar100}, {"wnids.txt", read_tiny_imagenet},
    {"data_batch_1", refuse_pickles},
};

static const layout *layout_marked_by(const char *path) {
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++)
        if (fnmatch(LAYOUTS[i].pattern, basename(path), FNM_CASEFOLD) == 0)
            return &LAYOUTS[i];
    return nullptr;
}

static size_t folder_length(const char *path) {
    return (size_t)(basename(path) - path);
}

/* Fails where a marked file belongs to another data set than `mark` does. */
static bool is_only_set(const tree *files, const char *mark) {
    for (int i = 0; i < files->count; i++) {
        const char *path = files->files[i].path;
        const layout *other = layout_marked_by(path);
        if (other && other->read != refuse_pickles &&
            (other->read != layout_marked_by(mark)->read ||
             strncmp(path, mark, folder_length(mark)) != 0))
            return fail("%s holds several data sets (%s and %s); name the folder of one",
                        files->root, mark, path);
    }
    return true;
}

const char *official_layout_mark(const tree *files) {
    const char *mark = nullptr;
    size_t best_rank = SIZE_MAX; /* the highest folder, and a readable set before pickles */
    for (int i = 0; i < files->count; i++) {
        const char *path = files->files[i].path;
        const layout *found = layout_marked_by(path);
        size_t rank = found && found->read == refuse_pickles ? SIZE_MAX - 1 : folder_length(path);
        if (found && rank < best_rank) {
            mark = path;
            best_rank = rank;
        }
    }
    return mark;
}

bool read_official_layout(const tree *files, const char *mark, collection *images) {
    char *folder = text_format("%.*s", (int)folder_length(mark), mark);
    bool read = is_only_set(files, mark) && layout_marked_by(mark)->read(files, folder, images);
    free(folder);
    return read;
}
