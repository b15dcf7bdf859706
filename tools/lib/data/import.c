#include "data/import.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/memory.h"
#include "data/cache.h"
#include "data/copies.h"
#include "data/mirroring.h"
#include "data/readers.h"
#include "data/source.h"
#include "data/split.h"

/* It rises whenever the same files would give another data set. */
constexpr int READERS_VERSION = 4;

/* One import of one source. */
typedef struct {
    const import_request *request;
    data_source source;
    const char *folder; /* of the data set files */
    bool as_version_1;  /* to draw photos' splits by rank, as in files of that version */
} import_job;

static bool keeps_groups(const import_job *job, const collection *images) {
    return images->photos && !job->as_version_1;
}

static char *store(const import_job *job, collection *images) {
    const import_request *request = job->request;
    dataset data = split_arrange(images, request->seed, keeps_groups(job, images));
    data.mirrors = request->mirrors == MIRRORS_AUTO
                       ? classes_survive_mirroring(data.class_names, data.classes)
                       : request->mirrors == MIRRORS_YES;
    for (int i = 0; i < images->count && images->samples[i].source; i++)
        notes_add_source(&images->notes, images->samples[i].source);
    char *path = dataset_store(&data, &images->notes, job->folder);
    free((void *)data.groups);
    free((void *)data.labels);
    return path;
}

/* It lies outside the folder of the data set files, which may be deleted to make room. */
static char *ledger_path(const import_job *job) {
    char source[PATH_MAX];
    if (!realpath(job->request->data, source))
        *source = '\0';
    return text_format("%s/splits/%s-%d", job->request->cache,
                       digest_of(source, strlen(source)).text, job->request->seed);
}

static bool split_groups(const import_job *job, collection *images) {
    copies_find(images);
    char *path = ledger_path(job);
    split_ledger ledger = ledger_read(path);
    const bool split =
        split_assign(images, job->request->seed, &ledger) && ledger_write(&ledger, path);
    ledger_free(&ledger);
    free(path);
    return split;
}

static bool split(const import_job *job, collection *images) {
    if (keeps_groups(job, images) ? split_groups(job, images)
                                  : split_assign(images, job->request->seed, nullptr))
        return true;
    const tree *files = &job->source.files;
    int left_out = images->notes.left_out_count;
    if (!left_out)
        return fail("%s: %s%s", files->root, failure(), images->photos ? "; " PHOTO_LAYOUT : "");
    const left_out_picture *first = images->notes.left_out;
    return fail("%s: %s (%d left out, such as %s: %s)", files->root, failure(), left_out,
                first->file, first->reason);
}

static void tell_of_copies(const dataset *data) {
    const int validation = dataset_earlier_copies(data, data->validation),
              test = dataset_earlier_copies(data, data->test);
    if (validation || test)
        notice("%d of %d test pictures and %d of %d validation pictures share a group of copies "
               "with an earlier split; the headline score leaves such pictures out",
               test, data->test.count, validation, data->validation.count);
}

static bool convert(import_job *job, const char *receipt) {
    const picture_size size = {job->request->side, job->request->max_side};
    collection images = {0};
    const bool read = source_read(&job->source, size, job->folder, &images) &&
                      split(job, &images) && source_settle_range(&job->source, &images);
    if (read)
        notes_tell_left_out(&images.notes, "; 'import --describe' lists all");
    char *path = read ? store(job, &images) : nullptr;
    const bool stored = path && cache_write_receipt(receipt, path, images.notes.left_out_count);
    free(path);
    collection_free(&images);
    return stored;
}

/* A receipt says which data set file came of these source files and this request. */
static char *receipt_path(const import_job *job) {
    const import_request *request = job->request;
    char *facts =
        text_format("%d %s %d %d %d %d %d %s", READERS_VERSION, job->source.files.stamp.text,
                    request->seed, request->side, request->max_side, (int)request->mirrors,
                    job->as_version_1, request->labels ? request->labels : "");
    digest key = digest_of(facts, strlen(facts));
    free(facts);
    return text_format("%s/receipts/%s", job->folder, key.text);
}

static char *import_in_turn(import_job *job, const char *receipt, dataset *data) {
    const int lock = cache_lock(job->folder);
    if (lock < 0)
        return nullptr;
    char *path =
        cache_open_by_receipt(job->folder, receipt, data); /* the last holder may have done it */
    if (!path && convert(job, receipt)) {
        path = cache_open_by_receipt(job->folder, receipt, data);
        if (path)
            tell_of_copies(data);
    }
    close(lock);
    return path;
}

static bool sizes_are_valid(const import_request *request) {
    return (request->side >= 0 && request->side <= MAX_IMAGE_SIDE && request->max_side > 0 &&
            request->max_side <= MAX_IMAGE_SIDE) ||
           fail("the size of photos must be from 1 to %d", MAX_IMAGE_SIDE);
}

static char *import_source(const import_request *request, const char *folder, bool as_version_1,
                           dataset *data) {
    const source_request wanted = {.data = request->data,
                                   .data_dir = request->data_dir,
                                   .server = request->server,
                                   .labels = request->labels};
    import_job job = {.request = request, .folder = folder, .as_version_1 = as_version_1};
    char *path = nullptr;
    if (source_open(&job.source, &wanted)) {
        char *receipt = receipt_path(&job);
        path = cache_open_by_receipt(folder, receipt, data);
        if (!path)
            path = import_in_turn(&job, receipt, data);
        free(receipt);
    }
    source_close(&job.source);
    return path;
}

static char *if_resumed(const import_request *request, char *path, dataset *data) {
    if (!path || strcmp(data->fingerprint.text, request->resumes) == 0)
        return path;
    dataset_close(data);
    free(path);
    return nullptr;
}

/* Photos in a file of version 1 were read and split by other rules. Without that file, a draw by
 * rank gives it again where the pixels are as before and it had no copies. */
static char *import_again(const import_request *request, const char *folder, dataset *data) {
    char *path = cache_open_ungrouped_photos(folder, request->resumes, data);
    if (path) {
        notice("this run keeps the photos and the splits that it began with, from %s", path);
        return path;
    }
    path = import_source(request, folder, false, data);
    if (!path || !data->photos)
        return path;
    path = if_resumed(request, path, data);
    if (!path)
        path = if_resumed(request, import_source(request, folder, true, data), data);
    if (!path)
        fail("DATA=%s does not hold what this run began with, or %s has lost the run's splits; "
             "choose another OUT",
             request->data, request->cache);
    return path;
}

char *import_data(const import_request *request, dataset *data) {
    if (!sizes_are_valid(request))
        return nullptr;
    char *folder = text_format("%s/data", request->cache);
    char *path = request->resumes && *request->resumes
                     ? import_again(request, folder, data)
                     : import_source(request, folder, false, data);
    free(folder);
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
