/* One reader for each layout that DATA may have. */
#pragma once

#include "data/list.h"

#define PHOTO_LAYOUT                                                                 \
    "photos need a folder for each class (pets/cats/1.jpg), the class in each name " \
    "(pets/cat.1.jpg) or a list (labels.csv)"

/* The path of a file that belongs to an official layout, at any depth, or nullptr. */
const char *official_layout_mark(const tree *files);
[[nodiscard]] bool read_official_layout(const tree *files, const char *mark, collection *images);

/* Takes the classes from the folders or, where there are none, from a list that lies with the
 * pictures, which it opens as `list`, or from the files' names. */
[[nodiscard]] bool read_photos(const tree *files, label_list *list, reading *job,
                               collection *images);

/* Each gets the `folder` of the tree, "" or with a final slash, that holds the layout. */
bool read_idx(const tree *files, const char *folder, collection *images);
bool read_cifar10(const tree *files, const char *folder, collection *images);
bool read_cifar100(const tree *files, const char *folder, collection *images);
bool read_tiny_imagenet(const tree *files, const char *folder, collection *images);

/* Tells Fashion-MNIST from any other IDX set by its first labels. Fails if there are none. */
bool idx_identify(const tree *files, const char *folder, bool *is_fashion);

/* The parsers of single files, which append to `images`. IDX bytes may be gzipped. */
bool idx_parse_images(mapping file, split_kind split, collection *images);
bool idx_parse_labels(mapping file, int first, collection *images); /* of samples from `first` on */
bool cifar_parse(mapping file, int label_bytes, int classes, split_kind split, collection *images);

/* The file directly in `folder` whose name matches the glob `pattern` in any letter case, or -1. */
int reader_find(const tree *files, const char *folder, const char *pattern);

/* Puts the file's path before the recorded failure, and returns false. */
bool reader_blame(const tree *files, int index);

/* The text of a file, or nullptr. */
char *reader_text(const tree *files, int index);

/* Like strtok_r: the next line that isn't blank, without the space around it, or nullptr. */
char *reader_line(char **rest);
