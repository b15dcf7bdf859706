#include "model/safetensors.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

constexpr uint64_t MAX_HEADER_BYTES = 100'000'000; /* the format's own limit */

int tensor_sizes(const tensor *of, int sizes[4]) {
    int count = 0;
    if (of->role == ROLE_FIRST_FILTERS || of->role == ROLE_FILTERS || of->role == ROLE_DEPTHWISE) {
        const int window = of->blocks == 1 ? 1 : 3;
        sizes[count++] = window;
        sizes[count++] = window;
        sizes[count++] = of->rows;
    } else if (of->role == ROLE_DENSE || of->role == ROLE_CLASSIFIER) {
        sizes[count++] = of->blocks * of->rows;
    }
    sizes[count++] = of->columns;
    return count;
}

static cJSON *entry_to_json(const tensor *of, double start) {
    int sizes[4];
    const double offsets[] = {start, start + (double)(tensor_size(of) * sizeof(float))};
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "dtype", "F32");
    cJSON_AddItemToObject(entry, "shape", cJSON_CreateIntArray(sizes, tensor_sizes(of, sizes)));
    cJSON_AddItemToObject(entry, "data_offsets", cJSON_CreateDoubleArray(offsets, 2));
    return entry;
}

static char *header_to_json(const metadata *about, const tensor_list *list) {
    cJSON *header = cJSON_CreateObject(), *texts = cJSON_AddObjectToObject(header, "__metadata__");
    for (int i = 0; i < about->count; i++)
        cJSON_AddStringToObject(texts, about->entries[i].key, about->entries[i].value);
    for (const tensor *each = list->tensors; each < list->tensors + list->count; each++)
        cJSON_AddItemToObject(header, each->name,
                              entry_to_json(each, (double)(each->offset * sizeof(float))));
    char *text = cJSON_PrintUnformatted(header);
    cJSON_Delete(header);
    return text;
}

bool safetensors_write(const char *path, const metadata *about, const tensor_list *list,
                       const float *weights) {
    output out;
    if (!output_open(&out, path))
        return false;
    char *text = header_to_json(about, list);
    uint64_t padded = (strlen(text) + 7) / 8 * 8;
    fwrite(&padded, sizeof padded, 1, out.stream);
    fprintf(out.stream, "%-*s", (int)padded, text);
    fwrite(weights, sizeof *weights, list->floats, out.stream);
    free(text);
    return output_commit(&out);
}

static bool metadata_from_json(mapping text, metadata *about) {
    cJSON *header = cJSON_ParseWithLength((const char *)text.bytes, text.size);
    const bool valid = cJSON_IsObject(header);
    const cJSON *entry, *texts = cJSON_GetObjectItemCaseSensitive(header, "__metadata__");
    cJSON_ArrayForEach(entry, texts) {
        if (entry->string && cJSON_IsString(entry))
            metadata_add(about, entry->string, entry->valuestring);
    }
    cJSON_Delete(header);
    return valid;
}

bool safetensors_parse(safetensors *parsed, mapping file) {
    *parsed = (safetensors){};
    uint64_t size = UINT64_MAX;
    if (file.size >= sizeof size)
        memcpy(&size, file.bytes, sizeof size);
    if (size <= MAX_HEADER_BYTES && size <= file.size - sizeof size) {
        parsed->header = (mapping){file.bytes + sizeof size, size};
        parsed->body = (mapping){parsed->header.bytes + size, file.size - sizeof size - size};
    }
    return metadata_from_json(parsed->header, &parsed->about) ||
           fail("it is cut short, or not a safetensors file");
}

void safetensors_free(safetensors *parsed) {
    metadata_free(&parsed->about);
}

static bool tensor_from_json(const cJSON *header, mapping body, const tensor *wanted,
                             float *weights) {
    const cJSON *entry = cJSON_GetObjectItemCaseSensitive(header, wanted->name);
    double start = cJSON_GetNumberValue(
        cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(entry, "data_offsets"), 0));
    size_t bytes = tensor_size(wanted) * sizeof *weights;
    cJSON *expected = entry_to_json(wanted, start);
    bool valid =
        start >= 0 && start <= (double)(body.size - bytes) && cJSON_Compare(entry, expected, true);
    cJSON_Delete(expected);
    if (valid)
        memcpy(weights + wanted->offset, body.bytes + (size_t)start, bytes);
    return valid || fail("its tensor %s is missing or doesn't fit the plan", wanted->name);
}

static bool tensors_from_json(const safetensors *parsed, const tensor_list *list, float *weights) {
    cJSON *header = cJSON_ParseWithLength((const char *)parsed->header.bytes, parsed->header.size);
    bool valid = true;
    for (int i = 0; valid && i < list->count; i++)
        valid = tensor_from_json(header, parsed->body, &list->tensors[i], weights);
    cJSON_Delete(header);
    return valid;
}

float *safetensors_gather(const safetensors *parsed, const tensor_list *list) {
    if (parsed->body.size != list->floats * sizeof(float)) {
        fail("it is cut short or has grown");
        return nullptr;
    }
    float *weights = allocate(list->floats, sizeof *weights);
    if (tensors_from_json(parsed, list, weights))
        return weights;
    free(weights);
    return nullptr;
}
