/* IDX, the format of MNIST and Fashion-MNIST: big-endian sizes, then bytes; often gzipped. */
#include <endian.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "data/readers.h"

constexpr int LABELS_MAGIC = 0x801;
constexpr int IMAGES_MAGIC = 0x803;
constexpr int LARGEST_GZIP_RATIO = 1032;

typedef struct {
    mapping rest;
    bool gzipped, ended;
    z_stream gzip;
} stream;

static void stream_open(stream *in, mapping file) {
    *in = (stream){.rest = file, .gzipped = file.size > 1 && !memcmp(file.bytes, "\x1f\x8b", 2)};
    if (in->gzipped && inflateInit2(&in->gzip, MAX_WBITS + 16) != Z_OK)
        die("out of memory");
}

static void stream_close(stream *in) {
    if (in->gzipped)
        inflateEnd(&in->gzip);
}

/* Returns how many bytes it could read. */
static size_t stream_take(stream *in, uint8_t *out, size_t size) {
    if (!in->gzipped) {
        size = size < in->rest.size ? size : in->rest.size;
        memcpy(out, in->rest.bytes, size);
        in->rest = (mapping){in->rest.bytes + size, in->rest.size - size};
        in->ended = !in->rest.size;
        return size;
    }
    size_t left = size;
    for (int status = Z_OK; left && status == Z_OK;) {
        in->gzip.next_in = in->rest.bytes;
        in->gzip.avail_in = in->rest.size < INT_MAX ? (uInt)in->rest.size : INT_MAX;
        in->gzip.next_out = out + size - left;
        in->gzip.avail_out = left < INT_MAX ? (uInt)left : INT_MAX;
        status = inflate(&in->gzip, Z_NO_FLUSH);
        in->ended = status == Z_STREAM_END;
        in->rest.size -= (size_t)(in->gzip.next_in - in->rest.bytes);
        in->rest.bytes = in->gzip.next_in;
        left = size - (size_t)(in->gzip.next_out - out);
    }
    return size - left;
}

static bool read_header(stream *in, uint32_t magic, uint32_t *fields, int count) {
    size_t size = count * sizeof *fields;
    if (stream_take(in, (uint8_t *)fields, size) != size || be32toh(fields[0]) != magic)
        return fail("it is not an IDX file of %s", magic == LABELS_MAGIC ? "labels" : "images");
    for (int i = 0; i < count; i++)
        fields[i] = be32toh(fields[i]);
    return true;
}

static bool fail_on_length(void) {
    return fail("it is cut short or damaged: its content doesn't match its header");
}

/* Reads the body, which must end the file. */
static bool read_body(stream *in, uint8_t *out, size_t size) {
    uint8_t extra;
    return (stream_take(in, out, size) == size && !stream_take(in, &extra, 1) && in->ended) ||
           fail_on_length();
}

static bool read_images(stream *in, split_kind split, collection *images) {
    uint32_t header[4];
    if (!read_header(in, IMAGES_MAGIC, header, 4))
        return false;
    uint32_t count = header[1], height = header[2], width = header[3];
    if (!height || !width || height > MAX_IMAGE_SIDE || width > MAX_IMAGE_SIDE)
        return fail("its images are %ux%u; a side may be 1 to %d", height, width, MAX_IMAGE_SIDE);
    shape image = {(int)height, (int)width, 1};
    if (images->count && memcmp(&image, &images->image, sizeof image) != 0)
        return fail("its images are %ux%u, unlike the training images", height, width);
    size_t size = count * shape_size(image);
    if (!count || size / (in->gzipped ? LARGEST_GZIP_RATIO : 1) > in->rest.size)
        return fail_on_length();
    images->image = image;
    int first = images->count;
    return collection_grow(images, count, split) &&
           read_body(in, collection_image(images, first), size);
}

static bool read_labels(stream *in, int first, collection *images) {
    uint32_t header[2];
    int count = images->count - first;
    if (!read_header(in, LABELS_MAGIC, header, 2))
        return false;
    if (header[1] != (uint32_t)count)
        return fail("it has %u labels for %d images", header[1], count);
    uint8_t *labels = allocate(count, 1);
    bool read = read_body(in, labels, count);
    for (int i = 0; i < count; i++)
        images->samples[first + i].label = labels[i];
    free(labels);
    return read;
}

bool idx_parse_images(mapping file, split_kind split, collection *images) {
    stream in;
    stream_open(&in, file);
    bool read = read_images(&in, split, images);
    stream_close(&in);
    return read;
}

bool idx_parse_labels(mapping file, int first, collection *images) {
    stream in;
    stream_open(&in, file);
    bool read = read_labels(&in, first, images);
    stream_close(&in);
    return read;
}

/* The classes are MNIST's ten, or run on for as long as the training labels have no gap. */
static bool name_classes(bool is_fashion, collection *images) {
    static const char *const garments[] = {"T-shirt/top", "Trouser",   "Pullover", "Dress",
                                           "Coat",        "Sandal",    "Shirt",    "Sneaker",
                                           "Bag",         "Ankle boot"};
    for (int c = 0; c < COUNT_OF(garments) && is_fashion; c++)
        collection_add_class(images, garments[c], strlen(garments[c]));
    int seen[UINT8_MAX + 2] = {0}, classes = 0;
    for (int i = 0; i < images->count; i++)
        seen[images->samples[i].label]++;
    for (int label = 0; label < 10 || seen[label] > 1; label++)
        classes = seen[label] ? label + 1 : classes;
    return collection_number_classes(images, classes);
}

static bool labels_in_range(const collection *images, int first) {
    for (int i = first; i < images->count; i++)
        if (images->samples[i].label >= images->classes)
            return fail("image %d has the label %d; labels run from 0 to %d", i - first + 1,
                        images->samples[i].label, images->classes - 1);
    return true;
}

static int find_part(const tree *files, const char *folder, const char *split, const char *part) {
    char *pattern = text_format("%s-%s[-.]idx[13]-ubyte", split, part);
    char *gzipped = text_format("%s.gz", pattern);
    int index = reader_find(files, folder, pattern);
    if (index < 0)
        index = reader_find(files, folder, gzipped);
    if (index < 0)
        fail("%s/%s%s-%s-idx%d-ubyte.gz is missing", files->root, folder, split, part,
             strcmp(part, "images") == 0 ? 3 : 1);
    free(gzipped);
    free(pattern);
    return index;
}

bool idx_identify(const tree *files, const char *folder, bool *is_fashion) {
    static const uint8_t fashion[] = {9, 0, 0, 3, 0, 2, 7, 2, 5, 5, 0, 9, 5, 5, 7, 9, 1, 0, 6, 4};
    int index = find_part(files, folder, "train", "labels");
    mapping file;
    if (index < 0)
        return false;
    if (!tree_map(files, index, &file))
        return reader_blame(files, index);
    stream in;
    stream_open(&in, file);
    uint32_t header[2];
    uint8_t opening[sizeof fashion];
    *is_fashion = read_header(&in, LABELS_MAGIC, header, 2) &&
                  stream_take(&in, opening, sizeof opening) == sizeof opening &&
                  memcmp(opening, fashion, sizeof opening) == 0;
    stream_close(&in);
    mapping_close(&file);
    return true;
}

static bool read_pair(const tree *files, const char *folder, split_kind split, collection *images) {
    const char *prefix = split == SPLIT_TEST ? "t10k" : "train";
    int pixels = find_part(files, folder, prefix, "images");
    int labels = find_part(files, folder, prefix, "labels");
    bool is_fashion = false;
    if (pixels < 0 || labels < 0 || !idx_identify(files, folder, &is_fashion))
        return false;
    int first = images->count;
    mapping file;
    bool read = tree_map(files, pixels, &file) && idx_parse_images(file, split, images);
    mapping_close(&file);
    if (!read)
        return reader_blame(files, pixels);
    read = tree_map(files, labels, &file) && idx_parse_labels(file, first, images) &&
           (split == SPLIT_TEST || name_classes(is_fashion, images)) &&
           labels_in_range(images, first);
    mapping_close(&file);
    return read || reader_blame(files, labels);
}

bool read_idx(const tree *files, const char *folder, collection *images) {
    return read_pair(files, folder, SPLIT_TRAINING, images) &&
           read_pair(files, folder, SPLIT_TEST, images);
}
