#include "data/decoder.h"

#include <string.h>
#include <vips/vips.h>

#include "base/bounds.h"
#include "base/error.h"

static void ignore_message(const char *domain, GLogLevelFlags level, const char *message,
                           void *context) {
    (void)domain, (void)level, (void)message, (void)context;
}

/* The caller runs a picture on each core, and never asks for one twice. */
static bool start(void) {
    g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, ignore_message, nullptr);
    if (VIPS_INIT("crow-nas"))
        return fail("libvips cannot start: %s", vips_error_buffer());
    vips_concurrency_set(1);
    vips_cache_set_max(0);
    return true;
}

/* All threads share libvips's own messages, so they can't be tied to a picture. */
static bool fail_to_decode(void) {
    vips_error_clear();
    return fail("it cannot be decoded: it is cut short, damaged or of a rare kind");
}

static bool measure(mapping file, shape *size) {
    VipsImage *header = vips_image_new_from_buffer(file.bytes, file.size, "", nullptr);
    if (!header)
        return fail_to_decode();
    *size = (shape){header->Ysize, header->Xsize, header->Bands};
    g_object_unref(header);
    return (int64_t)size->height * size->width <= MAX_PICTURE_PIXELS ||
           fail("it has %d x %d pixels, and the limit is %d million", size->width, size->height,
                MAX_PICTURE_PIXELS / 1000000);
}

/* Replaces `*image` by the result of an operation, unless its `status` is a failure. */
static bool advance(VipsImage **image, int status, VipsImage **result) {
    if (status)
        return false;
    g_object_unref(*image);
    *image = *result;
    return true;
}

/* Viewers too ignore a profile that is damaged or isn't for RGB. One that is sRGB already isn't
 * worth the transform's time. */
static void apply_profile(VipsImage **image) {
    enum { COLOUR_SPACE_AT = 16 };
    const void *profile;
    size_t size;
    if ((*image)->Type != VIPS_INTERPRETATION_sRGB ||
        !vips_image_get_typeof(*image, VIPS_META_ICC_NAME) ||
        vips_image_get_blob(*image, VIPS_META_ICC_NAME, &profile, &size) != 0)
        return;
    VipsImage *next;
    if (size > COLOUR_SPACE_AT + 4 &&
        memcmp((const char *)profile + COLOUR_SPACE_AT, "RGB ", 4) == 0 &&
        !memmem(profile, size, "sRGB", 4))
        advance(image, vips_icc_transform(*image, &next, "srgb", "embedded", TRUE, nullptr), &next);
}

static bool convert_to_rgb(VipsImage **image) {
    apply_profile(image);
    VipsImage *next;
    VipsArrayDouble *white = vips_array_double_newv(1, 255.0);
    bool converted =
        ((*image)->Type == VIPS_INTERPRETATION_sRGB ||
         advance(image, vips_colourspace(*image, &next, VIPS_INTERPRETATION_sRGB, nullptr),
                 &next)) &&
        ((*image)->Bands <= 3 ||
         advance(image, vips_flatten(*image, &next, "background", white, nullptr), &next)) &&
        ((*image)->BandFmt == VIPS_FORMAT_UCHAR ||
         advance(image, vips_cast_uchar(*image, &next, nullptr), &next));
    vips_area_unref(VIPS_AREA(white));
    return converted;
}

static bool decode(mapping file, int height, int width, uint8_t *rgb) {
    shape size;
    if (!measure(file, &size))
        return false;
    VipsImage *image;
    if (vips_thumbnail_buffer((void *)file.bytes, file.size, &image, width, "height", height,
                              "size", VIPS_SIZE_FORCE, "option_string", "fail_on=truncated",
                              nullptr))
        return fail_to_decode();
    size_t bytes = 0;
    void *pixels = convert_to_rgb(&image) ? vips_image_write_to_memory(image, &bytes) : nullptr;
    bool whole = pixels && image->Xsize == width && bytes == shape_size((shape){height, width, 3});
    if (whole)
        memcpy(rgb, pixels, bytes);
    g_free(pixels);
    g_object_unref(image);
    return whole || fail_to_decode();
}

const picture_decoder crow_decoder = {start, measure, decode};
