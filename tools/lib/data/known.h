/* The data sets that DATA may name. */
#pragma once

#include "data/tree.h"

#define KNOWN_NAMES "fashion-mnist, mnist, cifar10, cifar100, tiny-imagenet"

typedef struct known_set known_set;

/* Letter case, dashes and underscores don't count. nullptr for any other text. */
const known_set *known_set_named(const char *name);

/* Opens the set's files in `data_dir`, after downloading them if they are neither there nor among
 * the system's. `server` replaces the official address unless it is nullptr. */
bool known_set_open(const known_set *set, const char *data_dir, const char *server, tree *files);
