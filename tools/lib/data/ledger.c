#include "data/ledger.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/memory.h"

#define MAGIC "CROWSPLT"

constexpr uint64_t FORMAT_VERSION = 1;
constexpr uint64_t SPLIT_BITS = 3;

/* The entries follow it. */
typedef struct {
    char magic[8];
    uint64_t version, entries_hash;
} file_header;

static file_header header_of(const void *entries, size_t bytes) {
    file_header header = {.version = FORMAT_VERSION, .entries_hash = XXH3_64bits(entries, bytes)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    return header;
}

static bool is_whole(const char *file, size_t size) {
    if (size < sizeof(file_header))
        return false;
    const file_header expected = header_of(file + sizeof expected, size - sizeof expected);
    return memcmp(file, &expected, sizeof expected) == 0;
}

split_ledger ledger_read(const char *path) {
    split_ledger ledger = {0};
    size_t size;
    char *file = file_read(path, &size);
    if (file && is_whole(file, size)) {
        ledger.count = (size - sizeof(file_header)) / sizeof *ledger.entries;
        ledger.entries = memmove(file, file + sizeof(file_header), size - sizeof(file_header));
        return ledger;
    }
    if (file_exists(path))
        notice("cannot use %s, the record of earlier splits, so a few photos may change splits",
               path);
    free(file);
    return ledger;
}

bool ledger_write(const split_ledger *ledger, const char *path) {
    const file_header header = header_of(ledger->entries, ledger->count * sizeof *ledger->entries);
    output out;
    if (!output_open(&out, path))
        return false;
    fwrite(&header, sizeof header, 1, out.stream);
    if (ledger->count)
        fwrite(ledger->entries, sizeof *ledger->entries, ledger->count, out.stream);
    return output_commit(&out);
}

void ledger_free(split_ledger *ledger) {
    free(ledger->entries);
    *ledger = (split_ledger){0};
}

static int by_key(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first | SPLIT_BITS,
                   b = *(const uint64_t *)second | SPLIT_BITS;
    return (a > b) - (a < b);
}

static uint64_t *entry_of(const split_ledger *ledger, uint64_t key) {
    return ledger->count ? bsearch(&key, ledger->entries, ledger->count, sizeof key, by_key)
                         : nullptr;
}

split_kind ledger_find(const split_ledger *ledger, uint64_t key) {
    const uint64_t *entry = entry_of(ledger, key);
    return entry ? (split_kind)(*entry & SPLIT_BITS) : SPLIT_NONE;
}

void ledger_record(split_ledger *ledger, const uint64_t *keys, const split_kind *splits,
                   int count) {
    ledger->entries = reallocate(ledger->entries, ledger->count + count, sizeof *ledger->entries);
    size_t total = ledger->count;
    for (int i = 0; i < count; i++) {
        uint64_t *known = entry_of(ledger, keys[i]);
        *(known ? known : &ledger->entries[total++]) = (keys[i] & ~SPLIT_BITS) | splits[i];
    }
    qsort(ledger->entries, total, sizeof *ledger->entries, by_key);
    ledger->count = 0;
    for (size_t i = 0; i < total; i++) /* equal files have one key */
        if (!i || by_key(&ledger->entries[i], &ledger->entries[ledger->count - 1]) != 0)
            ledger->entries[ledger->count++] = ledger->entries[i];
}
