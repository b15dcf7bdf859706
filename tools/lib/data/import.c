#include "data/import.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/memory.h"
#include "data/copies.h"
#include "data/known.h"
#include "data/mirroring.h"
#include "data/readers.h"
#include "data/split.h"

/* It rises whenever the same files would give another data set. */
constexpr int READERS_VERSION = 3;

static char *store(collection *images, const import_request *request, const char *folder) {
    dataset data = split_arrange(images, request->seed);
    data.mirrors = request->mirrors == MIRRORS_AUTO
                       ? classes_survive_mirroring(data.class_names, data.classes)
                       : request->mirrors == MIRRORS_YES;
    for (int i = 0; i < images->count && images->samples[i].source; i++)
        notes_add_source(&images->notes, images->samples[i].source);
    char *path = dataset_store(&data, &images->notes, folder);
    free((void *)data.groups);
    free((void *)data.labels);
    return path;
}

/* A folder that holds nothing but an archive stands for it. */
static bool is_archive(const tree *files) {
    return files->count == 1 &&
           (!*files->files[0].path || fnmatch("*.@(zip|tgz|tar|tar.*)", files->files[0].path,
                                              FNM_EXTMATCH | FNM_CASEFOLD) == 0);
}

static bool split(const tree *files, const import_request *request, collection *images) {
    if (images->photos)
        copies_find(images);
    if (split_assign(images, request->seed))
        return true;
    int left_out = images->notes.left_out_count;
    if (!left_out)
        return fail("%s: %s%s", files->root, failure(), images->photos ? "; " PHOTO_LAYOUT : "");
    const left_out_picture *first = images->notes.left_out;
    return fail("%s: %s (%d left out, such as %s: %s)", files->root, failure(), left_out,
                first->file, first->reason);
}

static void list_left_out(const collection *images) {
    constexpr int MOST_LINES = 10;
    const int count = images->notes.left_out_count;
    for (int i = 0; i < count && i < MOST_LINES; i++)
        notice("left out %s: %s", images->notes.left_out[i].file, images->notes.left_out[i].reason);
    if (count > MOST_LINES)
        notice("left out %d more; 'import --describe' lists all", count - MOST_LINES);
}

static char *convert(tree *files, const import_request *request, const char *folder) {
    collection images = {0};
    bool read = (!is_archive(files) || tree_unpack(files, folder)) &&
                read_any_layout(files, (picture_size){request->side, request->max_side}, &images) &&
                split(files, request, &images);
    if (read)
        list_left_out(&images);
    char *path = read ? store(&images, request, folder) : nullptr;
    collection_free(&images);
    return path;
}

/* A receipt says which data set file came of these source files and this request. */
static char *receipt_path(const tree *files, const import_request *request, const char *folder) {
    char *facts =
        text_format("%d %s %d %d %d %d", READERS_VERSION, files->stamp.text, request->seed,
                    request->side, request->max_side, (int)request->mirrors);
    digest key = digest_of(facts, strlen(facts));
    free(facts);
    return text_format("%s/receipts/%s", folder, key.text);
}

static char *open_by_receipt(const char *receipt, const char *folder, dataset *data) {
    char *name = file_read(receipt, nullptr);
    if (!name)
        return nullptr;
    char *path = text_format("%s/%s", folder, name);
    bool sound = dataset_open(data, path) && dataset_verify(data) &&
                 strncmp(name, data->fingerprint.text, strlen(data->fingerprint.text)) == 0;
    free(name);
    if (sound)
        return path;
    dataset_close(data);
    free(path);
    return nullptr;
}

/* Under the lock, every partial file is one that a killed import left. */
static void remove_partial_files(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch("*.part", entry->d_name, 0) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

static char *import_in_turn(tree *files, const import_request *request, const char *folder,
                            const char *receipt, dataset *data) {
    char *lock_path = text_format("%s/lock", folder);
    int lock = lock_take(lock_path, INFINITY);
    free(lock_path);
    if (lock < 0)
        return nullptr;
    remove_partial_files(folder);
    char *path = open_by_receipt(receipt, folder, data); /* the last holder may have done it */
    char *stored = path ? nullptr : convert(files, request, folder);
    if (stored && file_write(receipt, basename(stored), strlen(basename(stored))))
        path = open_by_receipt(receipt, folder, data);
    free(stored);
    close(lock);
    return path;
}

static char *import_tree(tree *files, const import_request *request, dataset *data) {
    char *folder = text_format("%s/data", request->cache);
    char *receipt = receipt_path(files, request, folder);
    char *path = open_by_receipt(receipt, folder, data);
    if (!path)
        path = import_in_turn(files, request, folder, receipt, data);
    free(receipt);
    free(folder);
    return path;
}

static bool open_source(const import_request *request, tree *files) {
    const known_set *set = known_set_named(request->data);
    bool exists = file_exists(request->data);
    if (set && exists)
        notice("taking %s for the known data set; for the folder, write ./%s", request->data,
               request->data);
    if (set)
        return known_set_open(set, request->data_dir, request->server, files);
    if (!exists)
        return fail("'%s' is not a folder, an archive or a known name (" KNOWN_NAMES ")",
                    request->data);
    return tree_open(files, request->data, ANY_DEPTH);
}

static bool sizes_are_valid(const import_request *request) {
    return (request->side >= 0 && request->side <= MAX_IMAGE_SIDE && request->max_side > 0 &&
            request->max_side <= MAX_IMAGE_SIDE) ||
           fail("the size of photos must be from 1 to %d", MAX_IMAGE_SIDE);
}

char *import_data(const import_request *request, dataset *data) {
    tree files = TREE_EMPTY;
    bool opened = sizes_are_valid(request) && open_source(request, &files);
    char *path = opened ? import_tree(&files, request, data) : nullptr;
    tree_close(&files);
    return path;
}

bool import_write_json(const dataset *data, const char *path, const char *destination) {
    cJSON *summary = dataset_to_json(data);
    int *counts = allocate(data->classes, sizeof *counts);
    for (int i = 0; i < dataset_images(data); i++)
        counts[data->labels[i]]++;
    cJSON_AddItemToObject(summary, "class_counts", cJSON_CreateIntArray(counts, data->classes));
    free(counts);
    cJSON_AddNumberToObject(summary, "grouped", dataset_grouped(data));
    cJSON_AddNumberToObject(summary, "validation_copies",
                            dataset_earlier_copies(data, data->validation));
    cJSON_AddNumberToObject(summary, "test_copies", dataset_earlier_copies(data, data->test));
    source_notes notes;
    if (dataset_read_notes(data, &notes))
        cJSON_AddItemToObject(summary, "left_out", left_out_to_json(&notes));
    notes_free(&notes);
    cJSON_AddStringToObject(summary, "fingerprint", data->fingerprint.text);
    cJSON_AddStringToObject(summary, "file", path);
    const bool written = json_write(destination, summary);
    cJSON_Delete(summary);
    return written;
}
