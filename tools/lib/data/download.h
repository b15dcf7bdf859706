#pragma once

/* Fetches `url` with curl, and puts it at `path` only if it has this SHA-256. It reports its
 * progress, and what an interrupted download has got is kept for the next. One process at a time
 * may download to a path. */
[[nodiscard]] bool download(const char *url, const char *sha256, const char *path);
