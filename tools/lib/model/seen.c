#include "model/seen.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

constexpr size_t DIGITS = 8;

static uint32_t hash_of(shape image, const uint8_t *pixels) {
    return (uint32_t)XXH3_64bits(pixels, shape_size(image));
}

static int ascending(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

seen_pictures seen_of(shape image, int count, const uint8_t *pixels) {
    if (count > MAX_SEEN_PICTURES)
        return (seen_pictures){};
    const seen_pictures seen = {count, allocate(count, sizeof *seen.hashes)};
    for (int i = 0; i < count; i++)
        seen.hashes[i] = hash_of(image, pixels + i * shape_size(image));
    qsort(seen.hashes, count, sizeof *seen.hashes, ascending);
    return seen;
}

bool seen_includes(const seen_pictures *seen, shape image, const uint8_t *pixels) {
    const uint32_t hash = hash_of(image, pixels);
    return seen->count > 0 && bsearch(&hash, seen->hashes, seen->count, sizeof hash, ascending);
}

char *seen_to_text(const seen_pictures *seen) {
    char *text = allocate(seen->count * DIGITS + 1, 1);
    for (int i = 0; i < seen->count; i++)
        snprintf(text + i * DIGITS, DIGITS + 1, "%08" PRIx32, seen->hashes[i]);
    return text;
}

bool seen_from_text(const char *text, seen_pictures *seen) {
    const size_t length = strspn(text, "0123456789abcdef");
    if (text[length] || length % DIGITS || length / DIGITS > MAX_SEEN_PICTURES)
        return fail("its record of the pictures that it learned from is damaged");
    seen->count = (int)(length / DIGITS);
    seen->hashes = allocate(seen->count, sizeof *seen->hashes);
    for (int i = 0; i < seen->count; i++) {
        char digits[DIGITS + 1] = {};
        memcpy(digits, text + i * DIGITS, DIGITS);
        seen->hashes[i] = (uint32_t)strtoul(digits, nullptr, 16);
    }
    return true;
}
