/* One reader for each layout that DATA may have. */
#pragma once

#include "data/collection.h"
#include "data/tree.h"

/* Each gets the `folder` of the tree, "" or with a final slash, that holds the layout. */
bool read_idx(const tree *files, const char *folder, collection *images);
bool read_cifar10(const tree *files, const char *folder, collection *images);
bool read_cifar100(const tree *files, const char *folder, collection *images);

/* The parsers of single files, which append to `images`. IDX bytes may be gzipped. */
bool idx_parse_images(mapping file, split_kind split, collection *images);
bool idx_parse_labels(mapping file, int first, collection *images); /* of samples from `first` on */
bool cifar_parse(mapping file, int label_bytes, int classes, split_kind split, collection *images);

/* The file directly in `folder` whose name matches the glob `pattern` in any letter case, or -1. */
int reader_find(const tree *files, const char *folder, const char *pattern);

/* Puts the file's path before the recorded failure, and returns false. */
bool reader_blame(const tree *files, int index);

/* The text of a file, or NULL. */
char *reader_text(const tree *files, int index);

/* Like strtok_r: the next line that isn't blank, without the space around it, or NULL. */
char *reader_line(char **rest);
