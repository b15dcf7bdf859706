/* A list of pictures and their classes, such as labels.csv, or train.txt with val.txt and test.txt
 * beside it. */
#pragma once

#include "data/labelled.h"
#include "data/list_columns.h"

typedef struct {
    csv_table table;
    list_columns columns;
    char *path;       /* in the tree */
    split_kind split; /* of the rows that name none */
} list_part;

/* Starts as {}. */
typedef struct {
    list_part parts[SPLIT_NONE];
    int part_count;
    labelled_picture *pictures; /* one for each row; `file` is -1 where there is no such picture */
    int count;
} label_list;

bool has_list_name(const char *path);

/* Reads the list at `path`. `files` gets the pictures that it names, perhaps among others, and a
 * stamp of just those and the list. Free both also after a failure. */
[[nodiscard]] bool list_open(label_list *list, const char *path, const reading *job, tree *files);

/* The same for a list that is among `files` already. */
[[nodiscard]] bool list_open_in(label_list *list, const tree *files, int index, const reading *job);

/* Leaves out the rows that have no picture or no class. */
[[nodiscard]] bool list_read(label_list *list, const tree *files, reading *job, collection *images);

void list_free(label_list *list);
