#include "train/checkpoint.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    float weights[4], velocities[4];
    checkpoint state = {.floats = 4, .weights = weights, .velocities = velocities};
    (void)checkpoint_parse(&state, (const char *)bytes, size);
    return 0;
}
