/* Locks that die with their process. */
#pragma once

/* Locks the file, making it if need be, and waits up to `seconds`, which may be infinite. Returns
 * its descriptor, or -1. Where another process kept it, the failure is FAILURE_BUSY. */
[[nodiscard]] int lock_take(const char *path, double seconds);

/* Likewise, but any number of processes may share it, and the wait has no end. */
[[nodiscard]] int lock_share(const char *path);

bool lock_is_held(const char *path);
