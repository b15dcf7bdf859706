#include "data/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The first byte says how long the file of images is; the file of labels follows it. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size || bytes[0] >= size)
        return 0;
    const mapping pixels = {bytes + 1, bytes[0]};
    const mapping labels = {pixels.bytes + pixels.size, size - 1 - pixels.size};
    collection images = {0};
    if (idx_parse_images(pixels, SPLIT_TRAINING, &images))
        idx_parse_labels(labels, 0, &images);
    idx_parse_images(labels, SPLIT_TEST, &images);
    collection_free(&images);
    return 0;
}
