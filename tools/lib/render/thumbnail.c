#include "render/thumbnail.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "render/text.h"

static void put_chunk(FILE *png, const char *type, const void *bytes, size_t size) {
    uint32_t length = htonl((uint32_t)size);
    uint32_t checksum = htonl((uint32_t)crc32_z(crc32_z(0, (const Bytef *)type, 4), bytes, size));
    fwrite(&length, sizeof length, 1, png);
    fputs(type, png);
    fwrite(bytes, 1, size, png);
    fwrite(&checksum, sizeof checksum, 1, png);
}

static void put_pixels(FILE *png, const uint8_t *pixels, shape image) {
    size_t row_size = (size_t)image.width * image.channels, size = image.height * (row_size + 1);
    uint8_t *rows = allocate(size, 1); /* each starts with 0, for no filter */
    for (size_t row = 0; row < (size_t)image.height; row++)
        memcpy(rows + row * (row_size + 1) + 1, pixels + row * row_size, row_size);
    uLongf packed_size = compressBound(size);
    uint8_t *packed = allocate(packed_size, 1);
    compress(packed, &packed_size, rows, size);
    put_chunk(png, "IDAT", packed, packed_size);
    free(rows);
    free(packed);
}

void put_thumbnail(FILE *stream, const uint8_t *pixels, shape image) {
    static constexpr uint8_t COLOUR_TYPES[] = {
        [1] = 0, [2] = 4, [3] = 2, [4] = 6}; /* by channels */
    struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t depth, colour_type, compression, filter, interlace;
    } header = {htonl(image.width), htonl(image.height), 8, COLOUR_TYPES[image.channels], 0, 0, 0};
    char *bytes;
    size_t size;
    FILE *png = open_memstream(&bytes, &size);
    fputs("\x89PNG\r\n\x1a\n", png);
    put_chunk(png, "IHDR", &header, sizeof header);
    put_pixels(png, pixels, image);
    put_chunk(png, "IEND", "", 0);
    fclose(png);
    fputs("data:image/png;base64,", stream);
    put_base64(stream, (const unsigned char *)bytes, size);
    free(bytes);
}
