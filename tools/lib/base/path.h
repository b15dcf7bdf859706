/* Paths, and removing what lies at them. */
#pragma once

#include <limits.h>

#include "base/error.h"

/* A path that needs no release. */
typedef struct {
    char text[PATH_MAX];
} file_path;

file_path path_of(const char *format, ...) PRINTF_LIKE;

/* With the home folder for a leading "~/", which most shells leave alone after NAME=. */
file_path path_expanded(const char *path);

/* Expanded, and from the current folder. It need not exist. */
file_path path_absolute(const char *path);

/* The last part of a path; for "." or "..", that folder's name. */
file_path path_name(const char *path);

/* The tool `name`, which lies beside the one that is running. */
file_path path_of_tool(const char *name);

/* Removes a file, or a folder with all that is in it. One that is absent is no failure. */
bool path_remove(const char *path);

/* Removes the temporary files of writers that were killed, among the paths that start so. */
void remove_leftovers(const char *start);
