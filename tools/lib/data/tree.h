/* The files in a folder or an archive, as one sorted list. Hidden files and those that operating
 * systems leave behind are passed over. */
#pragma once

#include "base/digest.h"
#include "data/mapping.h"
#include "data/raster.h"

typedef struct {
    char *path;           /* from the root; only a list of labels brings absolute ones */
    int64_t offset, size; /* of an archive's member, in the spool */
} tree_file;

typedef struct {
    char *root;
    tree_file *files;
    int count, room;
    int spool;       /* descriptor of the unpacked members, or -1 */
    raster *rasters; /* (count), where the files stand for pictures that are in memory */
    digest stamp;    /* changes with any file's name, size or times */
} tree;

#define TREE_EMPTY ((tree){.spool = -1})

constexpr int ANY_DEPTH = 1 << 14;

/* Lists the files to `depth` folders below `root`, following links. A root that is a file gives one
 * entry with an empty path. Close the tree also after a failure. */
bool tree_open(tree *files, const char *root, int depth);
void tree_close(tree *files);

/* Replaces a tree of one file by that archive's members. They go into one nameless file in the
 * folder `scratch`, so that no member's name ever reaches the file system. */
bool tree_unpack(tree *files, const char *scratch);

/* Makes the stamp follow only the files that are marked. */
void tree_stamp_only(tree *files, const bool *marked /* (count) */);

/* Fails with the bare cause. Any thread may call it. */
bool tree_map(const tree *files, int index, mapping *content);

/* The path that users know the file by. The caller frees it. */
char *tree_full_path(const tree *files, int index);

/* The file with exactly this path, or -1. */
int tree_find(const tree *files, const char *path);

/* For building a list: add each file, then sort. */
bool tree_is_litter(const char *name, size_t length);
bool tree_add(tree *files, const char *path, int64_t offset, int64_t size);

/* Of files with one path, as an updated tar file has them, the later member counts. */
void tree_sort_and_drop_replaced(tree *files);
