/* The split that each photo of a source has been drawn into, so that later imports keep it. */
#pragma once

#include "data/collection.h"

/* Starts as {0}. An entry is a photo's key, with its split in place of the two lowest bits. */
typedef struct {
    uint64_t *entries; /* sorted */
    size_t count;
} split_ledger;

/* A missing file gives an empty ledger, and so does a damaged one, with a notice. */
split_ledger ledger_read(const char *path);
[[nodiscard]] bool ledger_write(const split_ledger *ledger, const char *path);
void ledger_free(split_ledger *ledger);

/* SPLIT_NONE for a photo that is new. */
split_kind ledger_find(const split_ledger *ledger, uint64_t key);

/* Adds or replaces `count` photos. The others stay, in case they come back. */
void ledger_record(split_ledger *ledger, const uint64_t *keys, const split_kind *splits, int count);
