/* Finds the picture that a list means: by its path, or else by the end of its path, in any letter
 * case, with or without the extension and the leading zeros that spreadsheets drop. */
#pragma once

#include "data/span.h"
#include "data/tree.h"

typedef struct {
    const tree *files;
    struct path_ending *endings; /* sorted; made when the first name isn't an exact path */
    size_t count;
    char **keys; /* for each file */
} finder;

/* The caller frees it. Backslashes become slashes, and "./" and doubled slashes go. */
char *finder_plain_path(const char *name);

/* Sets `file` to the index in the tree, or -1. `folder` is the list's own, empty or with a final
 * slash. Where several pictures fit, it takes the one for which `suits` holds, or else fails. */
[[nodiscard]] bool finder_find(finder *index, span folder, const char *name,
                               bool (*suits)(const char *path, const void *context),
                               const void *context, int *file);

void finder_free(finder *index);
