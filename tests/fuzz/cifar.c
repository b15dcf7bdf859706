#include "data/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    collection images = {0};
    cifar_parse((mapping){bytes, size}, 1, 10, SPLIT_TRAINING, &images);
    cifar_parse((mapping){bytes, size}, 2, 100, SPLIT_TEST, &images);
    collection_free(&images);
    return 0;
}
