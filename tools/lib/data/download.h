#pragma once

/* Fetches `url` with curl, and puts it at `path` only if it has this SHA-256. One process at a time
 * may download to a path. */
bool download(const char *url, const char *sha256, const char *path);
