/* Where a picture's path could name its class in several ways. Each function sets `class_name`, and
 * fails where the data is ambiguous, with the choices and how LABELS picks one. */
#pragma once

#include "data/labelled.h"

/* Each `class_name` comes in as the whole path of folders below the split, such as "Fruit/Apple".
 */
[[nodiscard]] bool classes_from_folders(const reading *job, labelled_picture *pictures, int count);

/* Whether the files are named as `cat.12.jpg` is, and not by numbers or as cameras name them. */
bool names_hold_classes(const reading *job, const labelled_picture *pictures, int count);

/* A picture whose name holds no class gets an empty one. */
[[nodiscard]] bool classes_from_names(const reading *job, labelled_picture *pictures, int count);
