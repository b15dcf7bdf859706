#include "model/model.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/memory.h"
#include "data/description.h"
#include "model/safetensors.h"

#define FORMAT_VERSION "1"
#define RESIZING_RULE                                                                              \
    "Turn upright by EXIF, convert to 8-bit sRGB on white, and stretch the whole picture to "      \
    "height x width with an antialiased Lanczos filter. One channel is 0.299 R + 0.587 G + 0.114 " \
    "B."

/* Metadata values are texts. These fields hold JSON. */
static const char *const JSON_FIELDS[] = {"height",    "width",       "channels", "mean",
                                          "deviation", "class_names", "mirrors",  "plan"};

model model_of(const network_plan *plan, float *weights, const char *genome, const dataset *data) {
    model network = {.plan = *plan,
                     .weights = weights,
                     .genome = (char *)genome,
                     .class_names = data->class_names,
                     .image = data->image,
                     .mirrors = data->mirrors};
    memcpy(network.mean, data->mean, sizeof network.mean);
    memcpy(network.deviation, data->deviation, sizeof network.deviation);
    return network;
}

static cJSON *fields_of(const model *network) {
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddNumberToObject(fields, "height", network->image.height);
    cJSON_AddNumberToObject(fields, "width", network->image.width);
    cJSON_AddNumberToObject(fields, "channels", network->image.channels);
    normalisation_to_json(fields, network->mean, network->deviation, network->image.channels);
    class_names_to_json(fields, network->class_names, network->plan.classes);
    cJSON_AddBoolToObject(fields, "mirrors", network->mirrors);
    cJSON_AddItemToObject(fields, "plan", plan_to_json(&network->plan));
    return fields;
}

cJSON *model_metadata(const model *network) {
    cJSON *metadata = cJSON_CreateObject(), *fields = fields_of(network);
    cJSON_AddStringToObject(metadata, "crow_nas_format", FORMAT_VERSION);
    cJSON_AddStringToObject(metadata, "genome", network->genome);
    cJSON_AddStringToObject(metadata, "resizing", RESIZING_RULE);
    for (const cJSON *field = fields->child; field; field = field->next) {
        char *text = cJSON_PrintUnformatted(field);
        cJSON_AddStringToObject(metadata, field->string, text);
        free(text);
    }
    cJSON_Delete(fields);
    return metadata;
}

/* Of the weights and of the stored texts that decide a prediction. */
static digest checksum_of(const cJSON *metadata, const float *weights, size_t floats) {
    digest parts[COUNT_OF(JSON_FIELDS) + 1] = {digest_of(weights, floats * sizeof *weights)};
    for (int i = 0; i < COUNT_OF(JSON_FIELDS); i++) {
        const char *text;
        if (json_text(metadata, JSON_FIELDS[i], &text))
            parts[i + 1] = digest_of(text, strlen(text));
    }
    return digest_of(parts, sizeof parts);
}

bool model_save(const model *network, const char *path) {
    tensor_list list;
    tensors_list(&network->plan, &list);
    cJSON *metadata = model_metadata(network);
    digest checksum = checksum_of(metadata, network->weights, list.floats);
    cJSON_AddStringToObject(metadata, "checksum", checksum.text);
    bool saved = safetensors_write(path, metadata, &list, network->weights);
    cJSON_Delete(metadata);
    return saved;
}

static bool read_fields(model *network, const cJSON *fields) {
    if (!plan_from_json(cJSON_GetObjectItemCaseSensitive(fields, "plan"), &network->plan))
        return false;
    shape input = network->plan.input, *image = &network->image;
    network->mirrors = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(fields, "mirrors"));
    network->class_names = class_names_from_json(fields, network->plan.classes);
    return network->class_names &&
           json_integer(fields, "height", input.height, MAX_IMAGE_SIDE, &image->height) &&
           json_integer(fields, "width", input.width, MAX_IMAGE_SIDE, &image->width) &&
           json_integer(fields, "channels", input.channels, input.channels, &image->channels) &&
           normalisation_from_json(fields, network->mean, network->deviation, image->channels);
}

static bool read_metadata(model *network, const cJSON *metadata) {
    const char *version, *genome, *text;
    if (!json_text(metadata, "crow_nas_format", &version) ||
        !json_text(metadata, "genome", &genome))
        return fail("it is not a crow-nas model");
    if (strcmp(version, FORMAT_VERSION) != 0)
        return fail("it has format version %.8s, and this release reads " FORMAT_VERSION, version);
    network->genome = text_format("%s", genome);
    cJSON *fields = cJSON_CreateObject();
    for (int i = 0; i < COUNT_OF(JSON_FIELDS); i++)
        if (json_text(metadata, JSON_FIELDS[i], &text))
            cJSON_AddItemToObject(fields, JSON_FIELDS[i], cJSON_Parse(text));
    bool valid = read_fields(network, fields);
    cJSON_Delete(fields);
    return valid;
}

static bool read_weights(model *network, const safetensors *parsed) {
    tensor_list list;
    tensors_list(&network->plan, &list);
    network->weights = safetensors_gather(parsed, &list);
    const char *stored;
    if (!network->weights || !json_text(parsed->metadata, "checksum", &stored))
        return false;
    digest checksum = checksum_of(parsed->metadata, network->weights, list.floats);
    return strcmp(stored, checksum.text) == 0 || fail("its content was altered");
}

bool model_parse(model *network, mapping file) {
    *network = (model){0};
    safetensors parsed;
    bool valid = safetensors_parse(&parsed, file) && read_metadata(network, parsed.metadata) &&
                 read_weights(network, &parsed);
    cJSON_Delete(parsed.header);
    if (!valid)
        model_free(network);
    return valid;
}

bool model_load(model *network, const char *path) {
    struct stat status;
    bool is_run = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    char *file_path = text_format("%s%s", path, is_run ? "/model.safetensors" : "");
    mapping file;
    bool loaded = (mapping_open(&file, file_path) && model_parse(network, file)) ||
                  fail("cannot use the model %s: %s", file_path, failure());
    mapping_close(&file);
    free(file_path);
    return loaded;
}

void model_free(model *network) {
    class_names_free(network->class_names, network->plan.classes);
    free(network->genome);
    free(network->weights);
    *network = (model){0};
}
