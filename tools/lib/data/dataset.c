#include "data/dataset.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "data/description.h"

#define MAGIC "CROWDATA"

/* A data set with neither groups nor a pixel range is written as version 1, which holds it whole.
 */
constexpr uint32_t PLAIN_VERSION = 1;
constexpr uint32_t GROUPED_VERSION = 2;
constexpr size_t ALIGNMENT = 64;
constexpr size_t DIGEST_BYTES = sizeof(digest) - 1;

/* The description, the labels, version 2's groups, the pixels and the notes follow it. The
 * fingerprint covers all from `pixels_digest` up to the pixels, and so stands for the pixels
 * without a read of them. */
typedef struct {
    char magic[8];
    uint32_t version, description_bytes;
    uint64_t notes_bytes;
    char notes_digest[DIGEST_BYTES], fingerprint[DIGEST_BYTES], pixels_digest[DIGEST_BYTES];
} file_header;

static size_t aligned(size_t offset) {
    return (offset + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t labels_offset(const file_header *header) {
    return aligned(sizeof *header + header->description_bytes);
}

static size_t groups_offset(const file_header *header, const dataset *data) {
    return aligned(labels_offset(header) + (size_t)dataset_images(data) * sizeof *data->labels);
}

static size_t pixels_offset(const file_header *header, const dataset *data) {
    size_t groups = header->version == GROUPED_VERSION ? dataset_images(data) : 0;
    return aligned(groups_offset(header, data) + groups * sizeof *data->groups);
}

static size_t pixel_bytes(const dataset *data) {
    return (size_t)dataset_images(data) * shape_size(data->image);
}

static digest fingerprint_of(const file_header *header, const dataset *data) {
    size_t start = offsetof(file_header, pixels_digest);
    return digest_of((const char *)header + start, pixels_offset(header, data) - start);
}

static bool matches(const char stored[DIGEST_BYTES], digest computed) {
    return memcmp(stored, computed.text, DIGEST_BYTES) == 0 || fail("its content was altered");
}

cJSON *dataset_to_json(const dataset *data) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "height", data->image.height);
    cJSON_AddNumberToObject(json, "width", data->image.width);
    cJSON_AddNumberToObject(json, "channels", data->image.channels);
    cJSON_AddNumberToObject(json, "classes", data->classes);
    cJSON_AddNumberToObject(json, "training", data->training.count);
    cJSON_AddNumberToObject(json, "validation", data->validation.count);
    cJSON_AddNumberToObject(json, "test", data->test.count);
    cJSON_AddBoolToObject(json, "mirrors", data->mirrors);
    cJSON_AddBoolToObject(json, "photos", data->photos);
    normalisation_to_json(json, data->mean, data->deviation, data->image.channels);
    pixel_range_to_json(data->range, json);
    class_names_to_json(json, data->class_names, data->classes);
    return json;
}

static bool description_from_json(dataset *data, const file_header *header) {
    const char *text = (const char *)(header + 1), *end = nullptr;
    cJSON *json = cJSON_ParseWithLengthOpts(text, header->description_bytes, &end, false);
    bool valid = end == text + header->description_bytes &&
                 json_integer(json, "height", 1, MAX_IMAGE_SIDE, &data->image.height) &&
                 json_integer(json, "width", 1, MAX_IMAGE_SIDE, &data->image.width) &&
                 json_integer(json, "channels", 1, MAX_CHANNELS, &data->image.channels) &&
                 json_integer(json, "classes", 2, MAX_CLASSES, &data->classes) &&
                 json_integer(json, "training", 1, MAX_IMAGES, &data->training.count) &&
                 json_integer(json, "validation", 1, MAX_IMAGES, &data->validation.count) &&
                 json_integer(json, "test", 1, MAX_IMAGES, &data->test.count) &&
                 pixel_range_from_json(json, &data->range) &&
                 normalisation_from_json(json, data->mean, data->deviation, data->image.channels);
    data->class_names = valid ? class_names_from_json(json, data->classes) : nullptr;
    data->mirrors = cJSON_IsTrue(cJSON_GetObjectItem(json, "mirrors"));
    data->photos = cJSON_IsTrue(cJSON_GetObjectItem(json, "photos"));
    data->validation.first = data->training.count;
    data->test.first = data->training.count + data->validation.count;
    cJSON_Delete(json);
    return data->class_names || fail("its description is damaged");
}

static bool labels_in_range(const dataset *data) {
    for (int i = 0; i < dataset_images(data); i++)
        if (data->labels[i] >= data->classes)
            return fail("image %d has the label %d, past its classes", i, data->labels[i]);
    return true;
}

static bool groups_are_valid(const dataset *data) {
    for (int i = 0; data->groups && i < dataset_images(data); i++)
        if (data->groups[i] > (uint32_t)i || data->groups[data->groups[i]] != data->groups[i])
            return fail("the group of image %d is damaged", i);
    return true;
}

int dataset_earlier_copies(const dataset *data, image_range split) {
    int count = 0;
    for (int i = split.first; i < split.first + split.count; i++)
        count += dataset_has_earlier_copy(data, i);
    return count;
}

int dataset_grouped(const dataset *data) {
    bool *has_company = allocate(dataset_images(data), sizeof *has_company);
    int count = 0;
    for (int i = 0; i < dataset_images(data); i++) {
        const int first = dataset_group(data, i);
        if (first != i) {
            count += has_company[first] ? 1 : 2;
            has_company[first] = true;
        }
    }
    free(has_company);
    return count;
}

bool dataset_parse(dataset *data, mapping file) {
    *data = (dataset){.file = file};
    const file_header *header = (const file_header *)data->file.bytes;
    size_t size = data->file.size;
    if (size < sizeof *header || memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return fail("it is not a crow-nas data set file");
    if (header->version < PLAIN_VERSION || header->version > GROUPED_VERSION)
        return fail("it has format version %u, and this release reads up to %u", header->version,
                    GROUPED_VERSION);
    if (labels_offset(header) > size)
        return fail("it is cut short");
    if (!description_from_json(data, header))
        return false;
    size_t notes_offset = pixels_offset(header, data) + pixel_bytes(data);
    if (notes_offset > size || header->notes_bytes != size - notes_offset)
        return fail("it is cut short or has grown");
    data->labels = (const uint16_t *)(data->file.bytes + labels_offset(header));
    if (header->version == GROUPED_VERSION)
        data->groups = (const uint32_t *)(data->file.bytes + groups_offset(header, data));
    data->pixels = data->file.bytes + pixels_offset(header, data);
    data->fingerprint = fingerprint_of(header, data);
    return labels_in_range(data) && groups_are_valid(data) &&
           matches(header->fingerprint, data->fingerprint);
}

bool dataset_open(dataset *data, const char *path) {
    *data = (dataset){0};
    if (mapping_open(&data->file, path) && dataset_parse(data, data->file))
        return true;
    dataset_close(data);
    return fail("cannot use the data set %s: %s", path, failure());
}

void dataset_close(dataset *data) {
    class_names_free(data->class_names, data->classes);
    mapping_close(&data->file);
    *data = (dataset){0};
}

static const char *intact_notes(const dataset *data) {
    const file_header *header = (const file_header *)data->file.bytes;
    const char *notes = (const char *)data->pixels + pixel_bytes(data);
    return matches(header->notes_digest, digest_of(notes, header->notes_bytes)) ? notes : nullptr;
}

bool dataset_verify(const dataset *data) {
    const file_header *header = (const file_header *)data->file.bytes;
    return intact_notes(data) &&
           matches(header->pixels_digest, digest_of(data->pixels, pixel_bytes(data)));
}

bool dataset_read_notes(const dataset *data, source_notes *notes) {
    *notes = (source_notes){0};
    const file_header *header = (const file_header *)data->file.bytes;
    const char *text = intact_notes(data);
    if (!text || !notes_from_json_text(text, header->notes_bytes, notes))
        return fail("the data set's notes were altered");
    return !notes->source_count || notes->source_count == dataset_images(data) ||
           fail("the data set's notes name another number of images");
}

static char *description_json_text(const dataset *data) {
    cJSON *json = dataset_to_json(data);
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

/* All that precedes the pixels. */
static file_header *build_front(const dataset *data, const char *notes) {
    char *description = description_json_text(data);
    file_header sizes = {.version = data->groups || pixel_range_is_set(data->range)
                                        ? GROUPED_VERSION
                                        : PLAIN_VERSION,
                         .description_bytes = (uint32_t)strlen(description),
                         .notes_bytes = strlen(notes)};
    file_header *header = allocate(pixels_offset(&sizes, data), 1);
    *header = sizes;
    memcpy(header->magic, MAGIC, sizeof header->magic);
    memcpy(header + 1, description, header->description_bytes);
    memcpy((char *)header + labels_offset(header), data->labels,
           (size_t)dataset_images(data) * sizeof *data->labels);
    uint32_t *groups = (uint32_t *)((char *)header + groups_offset(header, data));
    for (int i = 0; header->version == GROUPED_VERSION && i < dataset_images(data); i++)
        groups[i] = dataset_group(data, i);
    digest of_notes = digest_of(notes, header->notes_bytes);
    digest of_pixels = digest_of(data->pixels, pixel_bytes(data));
    memcpy(header->notes_digest, of_notes.text, DIGEST_BYTES);
    memcpy(header->pixels_digest, of_pixels.text, DIGEST_BYTES);
    digest fingerprint = fingerprint_of(header, data);
    memcpy(header->fingerprint, fingerprint.text, DIGEST_BYTES);
    free(description);
    return header;
}

/* Leaving a sound file in place lets its running trainers and new ones share one mapping. */
static bool is_stored(const char *path, const file_header *front) {
    mapping file;
    if (!mapping_open(&file, path))
        return false;
    dataset old;
    bool stored = dataset_parse(&old, file) && memcmp(file.bytes, front, sizeof *front) == 0 &&
                  dataset_verify(&old);
    dataset_close(&old);
    return stored;
}

static bool write_file(const char *path, const file_header *front, const dataset *data,
                       const char *notes) {
    output out;
    if (!output_open(&out, path))
        return false;
    fwrite(front, 1, pixels_offset(front, data), out.stream);
    fwrite(data->pixels, 1, pixel_bytes(data), out.stream);
    fputs(notes, out.stream);
    return output_commit(&out);
}

char *dataset_store(const dataset *data, const source_notes *notes, const char *folder) {
    char *notes_text = notes_to_json_text(notes);
    file_header *front = build_front(data, notes_text);
    char *path =
        text_format("%s/%.32s-%.8s.dataset", folder, front->fingerprint, front->notes_digest);
    bool stored = is_stored(path, front) || write_file(path, front, data, notes_text);
    free(front);
    free(notes_text);
    if (stored)
        return path;
    free(path);
    return nullptr;
}
