/* Named texts, in order: what both safetensors and ONNX files carry beside the weights. */
#pragma once

typedef struct {
    char *key, *value;
} metadata_entry;

/* Starts as {}. */
typedef struct {
    int count;
    metadata_entry *entries;
} metadata;

/* Copies both texts. */
void metadata_add(metadata *list, const char *key, const char *value);

/* nullptr if there is no such key. */
const char *metadata_find(const metadata *list, const char *key);

void metadata_free(metadata *list);
