#include "model/safetensors.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { MAX_HEADER_BYTES = 100000000 }; /* the format's own limit */

int tensor_sizes(const tensor *of, int sizes[4]) {
    int count = 0;
    if (of->role == ROLE_FIRST_FILTERS || of->role == ROLE_FILTERS) {
        sizes[count++] = 3;
        sizes[count++] = 3;
        sizes[count++] = of->rows;
    } else if (of->role == ROLE_DENSE || of->role == ROLE_CLASSIFIER) {
        sizes[count++] = of->blocks * of->rows;
    }
    sizes[count++] = of->columns;
    return count;
}

static cJSON *entry_of(const tensor *of, double start) {
    int sizes[4];
    const double offsets[] = {start, start + (double)(tensor_size(of) * sizeof(float))};
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "dtype", "F32");
    cJSON_AddItemToObject(entry, "shape", cJSON_CreateIntArray(sizes, tensor_sizes(of, sizes)));
    cJSON_AddItemToObject(entry, "data_offsets", cJSON_CreateDoubleArray(offsets, 2));
    return entry;
}

bool safetensors_write(const char *path, const cJSON *metadata, const tensor_list *list,
                       const float *weights) {
    output out;
    if (!output_open(&out, path))
        return false;
    cJSON *header = cJSON_CreateObject();
    cJSON_AddItemToObject(header, "__metadata__", cJSON_Duplicate(metadata, true));
    for (const tensor *each = list->tensors; each < list->tensors + list->count; each++)
        cJSON_AddItemToObject(header, each->name,
                              entry_of(each, (double)(each->offset * sizeof(float))));
    char *text = cJSON_PrintUnformatted(header);
    uint64_t padded = (strlen(text) + 7) / 8 * 8;
    fwrite(&padded, sizeof padded, 1, out.stream);
    fprintf(out.stream, "%-*s", (int)padded, text);
    fwrite(weights, sizeof *weights, list->floats, out.stream);
    free(text);
    cJSON_Delete(header);
    return output_commit(&out);
}

bool safetensors_parse(safetensors *parsed, mapping file) {
    *parsed = (safetensors){0};
    uint64_t size = UINT64_MAX;
    if (file.size >= sizeof size)
        memcpy(&size, file.bytes, sizeof size);
    const uint8_t *text = file.bytes + sizeof size;
    if (size <= MAX_HEADER_BYTES && size <= file.size - sizeof size)
        parsed->header = cJSON_ParseWithLength((const char *)text, size);
    if (!parsed->header)
        return fail("it is cut short, or not a safetensors file");
    parsed->metadata = cJSON_GetObjectItemCaseSensitive(parsed->header, "__metadata__");
    parsed->body = (mapping){text + size, file.size - sizeof size - size};
    return true;
}

static bool copy_tensor(const safetensors *parsed, const tensor *wanted, float *weights) {
    const cJSON *entry = cJSON_GetObjectItemCaseSensitive(parsed->header, wanted->name);
    double start = cJSON_GetNumberValue(
        cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(entry, "data_offsets"), 0));
    size_t bytes = tensor_size(wanted) * sizeof *weights;
    cJSON *expected = entry_of(wanted, start);
    bool valid = start >= 0 && start <= (double)(parsed->body.size - bytes) &&
                 cJSON_Compare(entry, expected, true);
    cJSON_Delete(expected);
    if (valid)
        memcpy(weights + wanted->offset, parsed->body.bytes + (size_t)start, bytes);
    return valid || fail("its tensor %s is missing or doesn't fit the plan", wanted->name);
}

float *safetensors_gather(const safetensors *parsed, const tensor_list *list) {
    if (parsed->body.size != list->floats * sizeof(float)) {
        fail("it is cut short or has grown");
        return nullptr;
    }
    float *weights = allocate(list->floats, sizeof *weights);
    for (int i = 0; i < list->count; i++)
        if (!copy_tensor(parsed, &list->tensors[i], weights)) {
            free(weights);
            return nullptr;
        }
    return weights;
}
