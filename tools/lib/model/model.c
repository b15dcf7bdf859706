#include "model/model.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/memory.h"
#include "data/description.h"
#include "model/safetensors.h"
#include "network/plan_json.h"

#define FORMAT_VERSION "2"
#define RESIZING_RULE                                                                              \
    "Turn upright by EXIF, convert to 8-bit sRGB on white, and stretch the whole picture to "      \
    "height x width with an antialiased Lanczos filter. One channel is 0.299 R + 0.587 G + 0.114 " \
    "B."
#define RANGE_RULE                                                                                \
    "Before resizing a picture of more than 8 bits, turn each value v into round(clip((v - low) " \
    "* 255 / (high - low), 0, 255)), where pixel_range is [low, high]. NaN becomes 0. Leave "     \
    "8-bit pictures as they are."

/* Metadata values are texts. These hold JSON, and the checksum covers them. */
static const char *const FIELDS[] = {"height",      "width",       "channels", "mean",
                                     "deviation",   "class_names", "mirrors",  "plan",
                                     "temperature", "pixel_range", "seen"};
constexpr int FIELDS_OF_VERSION_1 = 8;

model model_of(const network_plan *plan, const float *weights, const char *genome,
               const dataset *data) {
    tensor_list list;
    tensors_list(plan, &list);
    model network = {.plan = *plan,
                     .weights = allocate(list.floats, sizeof *weights),
                     .genome = text_format("%s", genome),
                     .class_names = allocate(plan->classes, sizeof(char *)),
                     .image = data->image,
                     .range = data->range,
                     .mirrors = data->mirrors,
                     .seen = seen_of(data->image, data->test.first, data->pixels)};
    memcpy(network.weights, weights, list.floats * sizeof *weights);
    for (int c = 0; c < plan->classes; c++)
        network.class_names[c] = text_format("%s", data->class_names[c]);
    memcpy(network.mean, data->mean, sizeof network.mean);
    memcpy(network.deviation, data->deviation, sizeof network.deviation);
    return network;
}

void model_free(model *network) {
    class_names_free(network->class_names, network->plan.classes);
    free(network->genome);
    free(network->weights);
    free(network->seen.hashes);
    *network = (model){};
}

classifier model_classifier(const model *network, const loaded_backend *calls) {
    return (classifier){.plan = &network->plan,
                        .weights = network->weights,
                        .mean = network->mean,
                        .deviation = network->deviation,
                        .backend = calls,
                        .mirrors = network->mirrors,
                        .calibration = network->calibration};
}

static void fields_to_json(const model *network, metadata *about) {
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddNumberToObject(fields, "height", network->image.height);
    cJSON_AddNumberToObject(fields, "width", network->image.width);
    cJSON_AddNumberToObject(fields, "channels", network->image.channels);
    normalisation_to_json(fields, network->mean, network->deviation, network->image.channels);
    class_names_to_json(fields, network->class_names, network->plan.classes);
    cJSON_AddBoolToObject(fields, "mirrors", network->mirrors);
    cJSON_AddItemToObject(fields, "plan", plan_to_json(&network->plan));
    if (network->calibration.temperature > 0)
        cJSON_AddNumberToObject(fields, "temperature", network->calibration.temperature);
    pixel_range_to_json(network->range, fields);
    for (const cJSON *field = fields->child; field; field = field->next) {
        char *text = cJSON_PrintUnformatted(field);
        metadata_add(about, field->string, text);
        free(text);
    }
    cJSON_Delete(fields);
}

metadata model_metadata(const model *network) {
    metadata about = {};
    metadata_add(&about, "crow_nas_format", FORMAT_VERSION);
    metadata_add(&about, "genome", network->genome);
    metadata_add(&about, "resizing", RESIZING_RULE);
    if (pixel_range_is_set(network->range))
        metadata_add(&about, "deep_pixels", RANGE_RULE);
    fields_to_json(network, &about);
    return about;
}

/* Of the weights and of the first `fields` of FIELDS. */
static digest checksum_of(const metadata *about, int fields, const float *weights, size_t floats) {
    digest parts[COUNT_OF(FIELDS) + 1] = {digest_of(weights, floats * sizeof *weights)};
    for (int i = 0; i < fields; i++) {
        const char *text = metadata_find(about, FIELDS[i]);
        if (text)
            parts[i + 1] = digest_of(text, strlen(text));
    }
    return digest_of(parts, (fields + 1) * sizeof *parts);
}

bool model_save(const model *network, const char *path) {
    tensor_list list;
    tensors_list(&network->plan, &list);
    metadata about = model_metadata(network);
    char *hashes = seen_to_text(&network->seen), *seen = text_format("\"%s\"", hashes);
    metadata_add(&about, "seen", seen);
    free(seen);
    free(hashes);
    const digest checksum = checksum_of(&about, COUNT_OF(FIELDS), network->weights, list.floats);
    metadata_add(&about, "checksum", checksum.text);
    const bool saved = safetensors_write(path, &about, &list, network->weights);
    metadata_free(&about);
    return saved;
}

static bool calibration_from_json(const cJSON *fields, calibration *stored) {
    if (!cJSON_HasObjectItem(fields, "temperature"))
        return true;
    double temperature;
    if (!json_number(fields, "temperature", &temperature) || temperature < LOWEST_TEMPERATURE ||
        temperature > HIGHEST_TEMPERATURE)
        return fail("its temperature is out of range");
    stored->temperature = (float)temperature;
    return true;
}

static bool model_from_json(const cJSON *fields, model *network) {
    if (!plan_from_json(cJSON_GetObjectItemCaseSensitive(fields, "plan"), &network->plan))
        return false;
    shape input = network->plan.input, *image = &network->image;
    network->mirrors = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(fields, "mirrors"));
    network->class_names = class_names_from_json(fields, network->plan.classes);
    const char *seen = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(fields, "seen"));
    return network->class_names &&
           json_integer(fields, "height", input.height, MAX_IMAGE_SIDE, &image->height) &&
           json_integer(fields, "width", input.width, MAX_IMAGE_SIDE, &image->width) &&
           json_integer(fields, "channels", input.channels, input.channels, &image->channels) &&
           normalisation_from_json(fields, network->mean, network->deviation, image->channels) &&
           calibration_from_json(fields, &network->calibration) &&
           pixel_range_from_json(fields, &network->range) &&
           (!seen || seen_from_text(seen, &network->seen));
}

static bool fields_from_json(const metadata *about, int count, model *network) {
    cJSON *fields = cJSON_CreateObject();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToObject(fields, FIELDS[i], cJSON_Parse(metadata_find(about, FIELDS[i])));
    const bool valid = model_from_json(fields, network);
    cJSON_Delete(fields);
    return valid;
}

static bool read_weights(model *network, const safetensors *parsed, int fields) {
    tensor_list list;
    tensors_list(&network->plan, &list);
    network->weights = safetensors_gather(parsed, &list);
    if (!network->weights)
        return false;
    const char *stored = metadata_find(&parsed->about, "checksum");
    const digest checksum = checksum_of(&parsed->about, fields, network->weights, list.floats);
    return (stored && strcmp(stored, checksum.text) == 0) || fail("its content was altered");
}

/* Version 0.1.0 scaled all 16-bit pictures alike, so a model of 10-bit or 12-bit ones learnt them
 * nearly black, and must go on getting them so. Neither it nor a run that it began calibrates. */
static void restore_implied_range(model *network) {
    constexpr float WHITE_OF_TWELVE_BITS = 16;
    bool implied = !pixel_range_is_set(network->range) && network->calibration.temperature == 0;
    for (int c = 0; c < network->image.channels; c++)
        implied &= network->mean[c] <= WHITE_OF_TWELVE_BITS;
    if (implied)
        network->range = (pixel_range){0, UINT16_MAX};
}

static bool read_model(model *network, const safetensors *parsed) {
    const char *version = metadata_find(&parsed->about, "crow_nas_format");
    const char *genome = metadata_find(&parsed->about, "genome");
    if (!version || !genome)
        return fail("it is not a crow-nas model");
    const bool is_first = strcmp(version, "1") == 0;
    if (!is_first && strcmp(version, FORMAT_VERSION) != 0)
        return fail("it has format version %.8s, and this release reads up to " FORMAT_VERSION,
                    version);
    const int fields = is_first ? FIELDS_OF_VERSION_1 : COUNT_OF(FIELDS);
    network->genome = text_format("%s", genome);
    return fields_from_json(&parsed->about, fields, network) &&
           read_weights(network, parsed, fields);
}

bool model_parse(model *network, mapping file) {
    *network = (model){};
    safetensors parsed;
    const bool valid = safetensors_parse(&parsed, file) && read_model(network, &parsed);
    safetensors_free(&parsed);
    if (valid)
        restore_implied_range(network);
    else
        model_free(network);
    return valid;
}

bool model_load(model *network, const char *path) {
    struct stat status;
    const bool is_run = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const char *extension = strrchr(path, '.');
    if (!is_run && extension && strcasecmp(extension, ".onnx") == 0)
        return fail("%s is an ONNX file, which is for other runtimes; give its run's folder, or "
                    "the model.safetensors there",
                    path);
    char *file_path = text_format("%s%s", path, is_run ? "/model.safetensors" : "");
    mapping file;
    const bool loaded = (mapping_open(&file, file_path) && model_parse(network, file)) ||
                        fail("cannot use the model %s: %s", file_path, failure());
    mapping_close(&file);
    free(file_path);
    return loaded;
}
