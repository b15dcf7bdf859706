/* Sealed files: JSON that starts with its own checksum, so that damage is never taken for data. */
#pragma once

#include "base/digest.h"
#include "base/json.h"

constexpr int RUN_FORMAT = 1;

/* Writes `object`, whole or not at all, after the fields `checksum` and `format`. */
[[nodiscard]] bool sealed_write(const char *path, const cJSON *object);

/* Likewise, but a file that says the same already keeps its time stamp. */
[[nodiscard]] bool sealed_write_if_changed(const char *path, const cJSON *object);

/* The object without those two fields. nullptr if the file is absent, damaged or of another format.
 */
cJSON *sealed_read(const char *path);
cJSON *sealed_from_bytes(const char *name, const char *bytes, size_t size);

/* Whether the file is there and its checksum holds. */
bool sealed_is_intact(const char *path);

/* The checksum of any file, or "" if it cannot be read. */
digest file_digest(const char *path);

/* Copies a file, whole or not at all. */
[[nodiscard]] bool file_copy(const char *source, const char *target);
