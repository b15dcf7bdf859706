/* One reader for each layout that DATA may have. */
#pragma once

#include "data/labelled.h"

#define PHOTO_LAYOUT \
    "photos need a folder for each class, as in pets/cats/1.jpg and pets/dogs/2.jpg"

/* Finds an official layout at any depth, or else reads photos. `size` applies only to those. */
bool read_any_layout(const tree *files, picture_size size, collection *images);
bool read_photos(const tree *files, picture_size size, collection *images);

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
