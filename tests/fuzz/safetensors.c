#include "model/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    model network;
    if (model_parse(&network, (mapping){bytes, size}))
        model_free(&network);
    return 0;
}
