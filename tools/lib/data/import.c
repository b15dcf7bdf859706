#include "data/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "data/mirroring.h"
#include "data/readers.h"
#include "data/split.h"

/* It rises whenever the same files would give another data set. */
enum { READERS_VERSION = 1 };

static bool read_layout(const tree *files, const import_request *request, collection *images) {
    (void)request;
    if (reader_find(files, "", "data_batch_1.bin") >= 0)
        return read_cifar10(files, "", images);
    if (reader_find(files, "", "train.bin") >= 0)
        return read_cifar100(files, "", images);
    return read_idx(files, "", images);
}

static cJSON *notes_of(const collection *images) {
    cJSON *notes = cJSON_CreateObject();
    cJSON *sources = cJSON_AddArrayToObject(notes, "sources");
    for (int i = 0; i < images->count && images->samples[i].source; i++) {
        char *source = valid_utf8(images->samples[i].source);
        cJSON_AddItemToArray(sources, cJSON_CreateString(source));
        free(source);
    }
    cJSON_AddItemToObject(notes, "left_out",
                          images->left_out ? cJSON_Duplicate(images->left_out, true)
                                           : cJSON_CreateArray());
    return notes;
}

static char *store(collection *images, const import_request *request, const char *folder) {
    dataset data = split_arrange(images, request->seed);
    data.mirrors = request->mirrors == MIRRORS_AUTO
                       ? classes_survive_mirroring(data.class_names, data.classes)
                       : request->mirrors == MIRRORS_YES;
    cJSON *notes = notes_of(images);
    char *path = dataset_store(&data, notes, folder);
    cJSON_Delete(notes);
    free((void *)data.labels);
    return path;
}

static char *convert(tree *files, const import_request *request, const char *folder) {
    collection images = {0};
    bool read = (!tree_is_one_file(files) || tree_unpack(files, folder)) &&
                read_layout(files, request, &images) &&
                (split_assign(&images, request->seed) || fail("%s: %s", files->root, failure()));
    char *path = read ? store(&images, request, folder) : NULL;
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
    char *name = file_read(receipt, NULL);
    if (!name)
        return NULL;
    char *path = text_format("%s/%s", folder, name);
    bool sound = dataset_open(data, path) && dataset_verify(data) &&
                 strncmp(name, data->fingerprint.text, strlen(data->fingerprint.text)) == 0;
    free(name);
    if (sound)
        return path;
    dataset_close(data);
    free(path);
    return NULL;
}

static char *import_tree(tree *files, const import_request *request, dataset *data) {
    char *folder = text_format("%s/data", request->cache);
    char *receipt = receipt_path(files, request, folder);
    char *path = open_by_receipt(receipt, folder, data);
    if (!path) {
        char *stored = convert(files, request, folder);
        if (stored && file_write(receipt, basename(stored), strlen(basename(stored))))
            path = open_by_receipt(receipt, folder, data);
        free(stored);
    }
    free(receipt);
    free(folder);
    return path;
}

char *import_data(const import_request *request, dataset *data) {
    tree files;
    char *path =
        tree_open(&files, request->data, ANY_DEPTH) ? import_tree(&files, request, data) : NULL;
    tree_close(&files);
    return path;
}

cJSON *import_summary(const dataset *data, const char *path) {
    cJSON *summary = dataset_describe(data);
    int *counts = allocate(data->classes, sizeof *counts);
    for (int i = 0; i < dataset_images(data); i++)
        counts[data->labels[i]]++;
    cJSON_AddItemToObject(summary, "class_counts", cJSON_CreateIntArray(counts, data->classes));
    free(counts);
    cJSON *notes = dataset_notes(data);
    cJSON_AddItemToObject(summary, "left_out", cJSON_DetachItemFromObject(notes, "left_out"));
    cJSON_Delete(notes);
    cJSON_AddStringToObject(summary, "fingerprint", data->fingerprint.text);
    cJSON_AddStringToObject(summary, "file", path);
    return summary;
}
