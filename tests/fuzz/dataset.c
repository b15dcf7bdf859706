#include "data/dataset.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    dataset data;
    if (dataset_parse(&data, (mapping){bytes, size})) {
        dataset_verify(&data);
        source_notes notes;
        (void)dataset_read_notes(&data, &notes);
        notes_free(&notes);
    }
    data.file = (mapping){0}; /* the bytes are not ours to unmap */
    dataset_close(&data);
    return 0;
}
