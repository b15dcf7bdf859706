#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "data/tree.h"

constexpr int BLOCK_BYTES = 1 << 18;

/* tar stores a hard link as the name of an earlier member. */
typedef struct {
    tree names, targets;
} hard_links;

/* libarchive skips gzip's checksum, so zlib reads that layer. */
typedef struct {
    struct archive *archive;
    gzFile gzip;
    hard_links *links;
    char block[BLOCK_BYTES];
} reader;

static la_ssize_t read_gzip(struct archive *archive, void *context, const void **block) {
    reader *from = context;
    *block = from->block;
    int size = gzread(from->gzip, from->block, BLOCK_BYTES), status;
    gzerror(from->gzip, &status);
    if (status == Z_OK)
        return size;
    archive_set_error(archive, EIO, "its compressed data is cut short or damaged");
    return -1;
}

static bool fail_to_read(const tree *files, const reader *from) {
    const char *cause = archive_error_string(from->archive);
    if (cause && strcasestr(cause, "unsupported ZIP compression"))
        return fail(
            "%s is compressed in a way that libarchive cannot read, such as Deflate64, which "
            "Windows uses above 2 GB; unpack it with unzip and name the folder",
            files->root);
    return fail("%s is not a folder or a whole zip or tar archive: %.*s", files->root,
                cause ? (int)strcspn(cause, "\n") : 0, cause ? cause : "");
}

/* The path without its empty, "." and ".." steps, or nullptr if it leads through litter. */
static char *clean_path(const char *path) {
    char *clean = allocate(strlen(path) + 1, 1), *end = clean;
    for (size_t length; *path; path += length + (path[length] != '\0')) {
        length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") >= length)
            continue;
        if (tree_is_litter(path, length)) {
            free(clean);
            return nullptr;
        }
        if (end != clean)
            *end++ = '/';
        end = mempcpy(end, path, length);
    }
    return clean;
}

static bool spool_member(tree *files, reader *from, const char *path) {
    static thread_local char block[BLOCK_BYTES / 4];
    int64_t page = sysconf(_SC_PAGESIZE), size = 0;
    int64_t offset = (lseek(files->spool, 0, SEEK_END) + page - 1) / page * page;
    for (la_ssize_t got; (got = archive_read_data(from->archive, block, sizeof block));
         size += got) {
        if (got < 0)
            return fail_to_read(files, from);
        errno = ENOSPC; /* the cause of a short write */
        if (pwrite(files->spool, block, (size_t)got, offset + size) != got)
            return fail("cannot unpack %s into CACHE: %s", files->root, strerror(errno));
    }
    return tree_add(files, path, offset, size);
}

static bool note_link(hard_links *links, const char *path, const char *target_name) {
    char *target = clean_path(target_name);
    const bool noted = tree_add(&links->names, path, 0, 0) &&
                       tree_add(&links->targets, target ? target : "", 0, 0);
    free(target);
    return noted;
}

static bool read_members(tree *files, reader *from) {
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(from->archive, &entry)) != ARCHIVE_EOF) {
        if (status < ARCHIVE_WARN || !archive_entry_pathname(entry))
            return fail_to_read(files, from);
        char *path = clean_path(archive_entry_pathname(entry));
        const char *link = archive_entry_hardlink(entry);
        bool added = !path || !*path || archive_entry_filetype(entry) == AE_IFDIR ||
                     (link ? note_link(from->links, path, link) : spool_member(files, from, path));
        free(path);
        if (!added)
            return false;
    }
    /* gzip's checksum lies past tar's end. */
    const void *block;
    la_ssize_t got = !gzdirect(from->gzip);
    while (got > 0)
        got = read_gzip(from->archive, from, &block);
    return got == 0 || fail_to_read(files, from);
}

static bool read_archive(tree *files, hard_links *links) {
    gzFile gzip = gzopen(files->root, "rbe");
    if (!gzip)
        return fail("cannot read %s: %s", files->root, strerror(errno));
    reader *from = allocate(1, sizeof *from);
    from->gzip = gzip;
    from->links = links;
    from->archive = archive_read_new();
    archive_read_support_filter_bzip2(from->archive);
    archive_read_support_filter_xz(from->archive);
    archive_read_support_filter_zstd(from->archive);
    archive_read_support_format_tar(from->archive);
    archive_read_support_format_zip_seekable(from->archive); /* turns away a cut zip */
    int status = gzdirect(gzip)
                     ? archive_read_open_filename(from->archive, files->root, BLOCK_BYTES)
                     : archive_read_open(from->archive, from, nullptr, read_gzip, nullptr);
    bool read = status == ARCHIVE_OK ? read_members(files, from) : fail_to_read(files, from);
    archive_read_free(from->archive);
    gzclose(gzip);
    free(from);
    return read;
}

static bool open_spool(tree *files, const char *scratch) {
    if (!folder_make(scratch))
        return false;
    char *name = text_format("%s/spool.XXXXXX", scratch);
    files->spool = mkstemp(name);
    const bool opened = files->spool >= 0 && unlink(name) == 0;
    if (!opened)
        fail("cannot write in %s: %s", scratch, strerror(errno));
    free(name);
    return opened;
}

static bool add_links(tree *files, const hard_links *links) {
    const int members = files->count;
    for (int i = 0; i < links->names.count; i++) {
        const tree sorted = {.files = files->files, .count = members};
        const int index = tree_find(&sorted, links->targets.files[i].path);
        const tree_file target = index < 0 ? (tree_file){0} : files->files[index];
        if (!tree_add(files, links->names.files[i].path, target.offset, target.size))
            return false;
    }
    return true;
}

bool tree_unpack(tree *files, const char *scratch) {
    char *archive = tree_full_path(files, 0);
    free(files->root);
    files->root = archive;
    free(files->files[0].path);
    files->count = 0;
    /* libarchive gives names in the locale's encoding. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), before = uselocale(utf8);
    hard_links links = {TREE_EMPTY, TREE_EMPTY};
    links.names.root = text_format("%s", archive);
    bool unpacked = open_spool(files, scratch) && read_archive(files, &links);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    tree_sort_and_drop_replaced(files);
    unpacked = unpacked && add_links(files, &links);
    tree_sort_and_drop_replaced(files);
    tree_close(&links.names);
    tree_close(&links.targets);
    return unpacked;
}
