#include "data/cache.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "data/pictures.h"

/* Takes over `path`. A data set file's name begins with its fingerprint. */
static char *open_whole(char *path, dataset *data) {
    if (dataset_open(data, path) && dataset_verify(data) &&
        strncmp(basename(path), data->fingerprint.text, strlen(data->fingerprint.text)) == 0)
        return path;
    dataset_close(data);
    free(path);
    return nullptr;
}

/* A receipt holds the file's name and, on a second line, any decoders that it depends on. */
bool cache_write_receipt(const char *receipt, const char *stored_path, bool some_are_left_out) {
    char *text = some_are_left_out
                     ? text_format("%s\n%s", basename(stored_path), pictures_decoders().text)
                     : text_format("%s", basename(stored_path));
    const bool written = file_write(receipt, text, strlen(text));
    free(text);
    return written;
}

char *cache_open_by_receipt(const char *folder, const char *receipt, dataset *data) {
    char *text = file_read(receipt, nullptr), *decoders = text;
    const char *name = strsep(&decoders, "\n");
    const bool holds = name && (!decoders || strcmp(decoders, pictures_decoders().text) == 0);
    char *path = holds ? open_whole(text_format("%s/%s", folder, name), data) : nullptr;
    free(text);
    return path;
}

char *cache_open_ungrouped_photos(const char *folder, const char *fingerprint, dataset *data) {
    DIR *listing = opendir(folder);
    if (!listing)
        return nullptr;
    char *path = nullptr;
    for (const struct dirent *entry; !path && (entry = readdir(listing));)
        if (strncmp(entry->d_name, fingerprint, strlen(fingerprint)) == 0)
            path = open_whole(text_format("%s/%s", folder, entry->d_name), data);
    closedir(listing);
    if (!path || (data->photos && !data->groups))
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
    const int descriptor = dirfd(listing);
    for (const struct dirent *entry; descriptor >= 0 && (entry = readdir(listing));)
        if (fnmatch("*.part", entry->d_name, 0) == 0)
            unlinkat(descriptor, entry->d_name, 0);
    closedir(listing);
}

int cache_lock(const char *folder) {
    char *path = text_format("%s/lock", folder);
    const int lock = lock_take(path, INFINITY);
    free(path);
    if (lock >= 0)
        remove_partial_files(folder);
    return lock;
}
