/* The folder of data set files, and the receipts that say which of them an import gave. Each
 * function that opens `data` has read all of it back, and returns its file's path or nullptr. */
#pragma once

#include "data/dataset.h"

char *cache_open_by_receipt(const char *folder, const char *receipt, dataset *data);

/* Finds a data set of photos that has this fingerprint and no groups. */
char *cache_open_ungrouped_photos(const char *folder, const char *fingerprint, dataset *data);

/* Waits for other imports, and clears what a killed one left. Returns a descriptor to close, or -1.
 */
int cache_lock(const char *folder);

/* Another decoder might read pictures that were left out, so then the receipt holds only for those
 * that are installed now. */
[[nodiscard]] bool cache_write_receipt(const char *receipt, const char *stored_path,
                                       bool some_are_left_out);
