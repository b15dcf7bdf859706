#include "data/dataset.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    dataset data;
    if (dataset_parse(&data, (mapping){bytes, size})) {
        dataset_verify(&data);
        cJSON_Delete(dataset_notes(&data));
    }
    data.file = (mapping){0}; /* the bytes are not ours to unmap */
    dataset_close(&data);
    return 0;
}
