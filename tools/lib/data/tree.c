#include "data/tree.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/bounds.h"
#include "base/memory.h"

bool tree_is_litter(const char *name, size_t length) {
    static const char *const litter[] = {"__MACOSX", "Thumbs.db",    "desktop.ini",
                                         "@eaDir",   "$RECYCLE.BIN", "lost+found"};
    for (int i = 0; i < COUNT_OF(litter); i++)
        if (length == strlen(litter[i]) && strncasecmp(name, litter[i], length) == 0)
            return true;
    return name[0] == '.';
}

bool tree_add(tree *files, const char *path, int64_t offset, int64_t size) {
    if (files->count == MAX_IMAGES)
        return fail("%s holds more than %d files", files->root, MAX_IMAGES);
    if (files->count == files->room) {
        files->room = 2 * files->room + 64;
        files->files = reallocate(files->files, files->room, sizeof *files->files);
    }
    files->files[files->count++] = (tree_file){text_format("%s", path), offset, size};
    return true;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const tree_file *)a)->path, ((const tree_file *)b)->path);
}

static void tree_sort(tree *files) {
    if (files->count)
        qsort(files->files, files->count, sizeof *files->files, by_path);
}

void tree_sort_and_drop_replaced(tree *files) {
    tree_sort(files);
    int kept = 0;
    for (int i = 0; i < files->count; i++) {
        tree_file each = files->files[i], *last = kept ? &files->files[kept - 1] : nullptr;
        if (!last || strcmp(last->path, each.path) != 0) {
            files->files[kept++] = each;
            continue;
        }
        if (each.offset > last->offset)
            *last = (tree_file){last->path, each.offset, each.size};
        free(each.path);
    }
    files->count = kept;
}

int tree_find(const tree *files, const char *path) {
    const tree_file wanted = {.path = (char *)path};
    const tree_file *found =
        files->count ? bsearch(&wanted, files->files, files->count, sizeof wanted, by_path)
                     : nullptr;
    return found ? (int)(found - files->files) : -1;
}

/* The change time catches an edit that keeps the size and restores the modification time. */
static uint64_t stamp_of(const char *path, const struct stat *status) {
    const int64_t facts[] = {status->st_size,        (int64_t)status->st_ino,
                             status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                             status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, XXH3_64bits(path, strlen(path)));
}

static bool visit(tree *files, FTS *walk, FTSENT *entry, int depth, uint64_t *stamps) {
    bool too_deep = entry->fts_info == FTS_D && entry->fts_level > depth;
    if (too_deep || (entry->fts_level && tree_is_litter(entry->fts_name, entry->fts_namelen)))
        return fts_set(walk, entry, FTS_SKIP) == 0;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return fail("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_info != FTS_F && entry->fts_info != FTS_SLNONE)
        return true;
    const char *path = entry->fts_path + strlen(files->root);
    path += *path == '/';
    *stamps += stamp_of(path, entry->fts_statp); /* a sum, as the walk has no fixed order */
    return tree_add(files, path, 0, 0);
}

bool tree_open(tree *files, const char *root, int depth) {
    *files = (tree){.root = text_format("%s", root), .spool = -1};
    for (size_t end = strlen(root); end > 1 && root[end - 1] == '/'; end--)
        files->root[end - 1] = '\0';
    FTS *walk = fts_open((char *[]){files->root, nullptr}, FTS_LOGICAL, nullptr);
    if (!walk)
        return fail("cannot read '%s': %s", root, strerror(errno));
    uint64_t stamps = 0;
    bool listed = true;
    for (FTSENT *entry; listed && (entry = fts_read(walk));)
        listed = visit(files, walk, entry, depth, &stamps);
    fts_close(walk);
    files->stamp = digest_of(&stamps, sizeof stamps);
    tree_sort(files);
    return listed;
}

void tree_stamp_only(tree *files, const bool *marked) {
    uint64_t stamps = 0;
    for (int i = 0; i < files->count; i++) {
        char *path = marked[i] ? tree_full_path(files, i) : nullptr;
        struct stat status;
        if (path && stat(path, &status) == 0)
            stamps += stamp_of(files->files[i].path, &status);
        free(path);
    }
    files->stamp = digest_of(&stamps, sizeof stamps);
}

void tree_close(tree *files) {
    for (int i = 0; i < files->count; i++)
        free(files->files[i].path);
    free(files->files);
    free(files->root);
    free(files->rasters);
    if (files->spool >= 0)
        close(files->spool);
    *files = TREE_EMPTY;
}

char *tree_full_path(const tree *files, int index) {
    const char *path = files->files[index].path;
    if (*path == '/')
        return text_format("%s", path);
    return text_format("%s%s%s", files->root, *path ? "/" : "", path);
}

bool tree_map(const tree *files, int index, mapping *content) {
    const tree_file *file = &files->files[index];
    if (files->spool >= 0)
        return mapping_of_part(content, files->spool, file->offset, (size_t)file->size);
    char *path = tree_full_path(files, index);
    bool mapped = mapping_open(content, path);
    free(path);
    return mapped;
}
