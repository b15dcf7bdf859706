/* Locks that die with their process. */
#pragma once

/* Locks the file, making it if need be, and waits up to `seconds`, which may be infinite. Returns
 * its descriptor, or -1 with `errno` at EWOULDBLOCK where another process kept it. */
int lock_take(const char *path, double seconds);

bool lock_is_held(const char *path);
