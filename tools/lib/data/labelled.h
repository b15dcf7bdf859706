/* Pictures whose class is known by name: what every reader but the official formats' finds. */
#pragma once

#include "data/collection.h"
#include "data/pictures.h"
#include "data/span.h"

typedef struct {
    int file;           /* in the tree */
    const char *source; /* its path below the data's own folder */
    span class_name;
    split_kind split;
    int label;
    const char *group; /* or nullptr */
} labelled_picture;

/* Pictures are resized to `side` x `side` or, where that is 0, to their usual side up to `most`. */
typedef struct {
    int side, most;
} picture_size;

/* What a trained model takes, and the classes that it knows. */
typedef struct {
    shape image;
    pixel_range range;
    int classes;
    char *const *class_names;
} model_input;

/* The choices for one reading of DATA, and what `labelled_settle_range` needs of it afterwards. */
typedef struct {
    picture_size size;
    const char *labels;       /* the setting LABELS, or nullptr to tell from the data */
    const model_input *model; /* or nullptr; it overrides `size` */
    picture_list decoded;     /* a picture for each sample */
    picture_facts *facts;     /* of each sample */
} reading;

void reading_free(reading *job);

/* The split that a folder or a cell names, or SPLIT_NONE. */
split_kind split_named(span name);

/* Whether the pictures are read for a model that has a class of this name. */
bool model_has_class(const reading *job, span name);

/* Sorts the pictures by class, adds the classes to `images`, and sets each label. Names that differ
 * only in letter case are one class, unless the training split has both. Accents are composed. */
[[nodiscard]] bool labelled_classify(labelled_picture *pictures, int count, collection *images);

/* The same for labels that were typed or numbered: only single letters differ by their case, and
 * numbers are in the order of their values. */
[[nodiscard]] bool labelled_classify_values(labelled_picture *pictures, int count,
                                            collection *images);

/* Makes them the samples of `images`. Those that can't be decoded are left out. Without a model, a
 * set of grey pictures gets one channel, and the range follows from the training split. */
[[nodiscard]] bool labelled_decode(const tree *files, const labelled_picture *pictures, int count,
                                   reading *job, collection *images);

/* Takes the range from the samples that are now for training, and maps the deep pictures again if
 * it has changed. The samples must still be in the order of reading. Fails on mixed units. */
[[nodiscard]] bool labelled_settle_range(const reading *job, collection *images);
