/* From what DATA names to a verified data set file in the cache. */
#pragma once

#include "data/dataset.h"

typedef enum { MIRRORS_AUTO, MIRRORS_YES, MIRRORS_NO } mirror_choice;

typedef struct {
    const char *data;     /* a known name, a folder or an archive */
    const char *data_dir; /* where known data sets lie or are downloaded to */
    const char *server; /* the address of a folder to download from, or nullptr for the official */
    const char *cache;
    int seed;     /* of the splits and the shuffle */
    int side;     /* that photos are resized to; 0 for their usual shorter side, */
    int max_side; /* up to this */
    mirror_choice mirrors;
    const char
        *labels; /* where the classes could be several things, which; nullptr to tell by itself */
    const char *resumes; /* the fingerprint that a run began with, or nullptr for a new run */
} import_request;

constexpr int DEFAULT_SPLIT_SEED = 1;
constexpr int DEFAULT_MAX_PHOTO_SIDE = 64;

/* Opens `data`, having read all of it back, and returns its file's path, or nullptr. Imports anew
 * only where a source file changed or the stored one is damaged. Several processes may call it at
 * once. A run that `resumes` on photos gets the splits that it began with, or a failure. */
char *import_data(const import_request *request, dataset *data);

/* Writes what `import --describe` prints to `destination`, or to standard output for nullptr. */
[[nodiscard]] bool import_write_json(const dataset *data, const char *path,
                                     const char *destination);
