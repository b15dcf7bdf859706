/* From what DATA names to labelled images, in whichever layout it has. */
#pragma once

#include "data/arrays.h"
#include "data/list.h"

typedef struct {
    const char *data;     /* a known name, a folder, an archive, a list of labels or an .npz */
    const char *data_dir; /* where known data sets lie or are downloaded to */
    const char *server; /* the address of a folder to download from, or nullptr for the official */
    const char *labels; /* the setting LABELS; nullptr, "" and "auto" make no choice */
    const model_input *model; /* to score; it sets the shape and the range, and one class will do */
} source_request;

typedef struct {
    tree files; /* its stamp changes with every file that the images come of */
    reading job;
    label_list list;
    array_set arrays;
} data_source;

/* Finds the files, and reads no picture. Close the source also after a failure. */
[[nodiscard]] bool source_open(data_source *source, const source_request *request);

/* Call it once. Each sample has the split that the files give it, which is training where they give
 * none. An archive is unpacked in the folder `scratch`. The samples point into `source`. */
[[nodiscard]] bool source_read(data_source *source, picture_size size, const char *scratch,
                               collection *images);

/* Once the splits are drawn, and before the samples are reordered, makes the range of deep pixels
 * follow from the training split alone. */
[[nodiscard]] bool source_settle_range(const data_source *source, collection *images);

void source_close(data_source *source);
