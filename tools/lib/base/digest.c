#include "base/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

digest digest_of(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    digest key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return key;
}
