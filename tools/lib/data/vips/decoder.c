#include "data/decoder.h"

#include <fnmatch.h>
#include <string.h>
#include <vips/vips.h>

#include "base/bounds.h"
#include "base/error.h"

static void ignore_message(const char *domain, GLogLevelFlags level, const char *message,
                           void *context) {
    (void)domain, (void)level, (void)message, (void)context;
}

/* The caller runs a picture on each core, and a cache would only hold pictures that are done. */
static bool start(void) {
    g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, ignore_message, nullptr);
    if (VIPS_INIT("crow-nas"))
        return fail("libvips cannot start: %s", vips_error_buffer());
    vips_concurrency_set(1);
    vips_cache_set_max(0);
    /* Asking for a loader starts them all, and libheif's then loads its own plug-ins. */
    vips_foreign_find_load_buffer("", 1);
    return true;
}

static bool is_heic(mapping file) {
    return file.size > 12 && memcmp(file.bytes + 4, "ftyp", 4) == 0 &&
           memcmp(file.bytes + 8, "avi", 3) != 0;
}

static bool fail_to_decode(mapping file) {
    char *cause = vips_error_buffer_copy();
    if (!vips_foreign_find_load_buffer(file.bytes, file.size))
        fail("it cannot be decoded: the installed libvips has no decoder for its format");
    else
        fail("it cannot be decoded (%.*s)%s", (int)strcspn(cause, "\n"), cause,
             is_heic(file) ? "; HEIC from iOS 18 on needs libheif 1.18, or export it as JPEG" : "");
    g_free(cause);
    return false;
}

/* The other formats, and CMYK and Lab, define which value is white. */
static number_type type_of(VipsImage *image) {
    const char *loader = "";
    vips_image_get_string(image, VIPS_META_LOADER, &loader);
    const VipsInterpretation colours = image->Type;
    if (fnmatch("@(tiff|png|ppm|jp2k)load*", loader, FNM_EXTMATCH) != 0 ||
        image->Coding != VIPS_CODING_NONE || vips_band_format_iscomplex(image->BandFmt) ||
        colours == VIPS_INTERPRETATION_CMYK || colours == VIPS_INTERPRETATION_LAB ||
        colours == VIPS_INTERPRETATION_LABS || colours == VIPS_INTERPRETATION_XYZ)
        return (number_type){'u', 1};
    return (number_type){vips_band_format_isfloat(image->BandFmt)  ? 'f'
                         : vips_band_format_isuint(image->BandFmt) ? 'u'
                                                                   : 'i',
                         (int)VIPS_IMAGE_SIZEOF_ELEMENT(image)};
}

static raster header_of(VipsImage *image) {
    return (raster){.size = {image->Ysize, image->Xsize, image->Bands}, .type = type_of(image)};
}

static bool measure(mapping file, raster *header) {
    vips_error_clear();
    VipsImage *image = vips_image_new_from_buffer(file.bytes, file.size, "", nullptr);
    if (!image)
        return fail_to_decode(file);
    *header = header_of(image);
    g_object_unref(image);
    const shape size = header->size;
    return (int64_t)size.height * size.width <= MAX_PICTURE_PIXELS ||
           fail("it has %d x %d pixels, and the limit is %d million", size.width, size.height,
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
    constexpr size_t COLOUR_SPACE_AT = 16;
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

/* Releases `image`. */
static bool write_rgb(VipsImage *image, int height, int width, uint8_t *rgb) {
    size_t bytes = 0;
    void *pixels = convert_to_rgb(&image) ? vips_image_write_to_memory(image, &bytes) : nullptr;
    bool whole = pixels && image->Xsize == width && bytes == shape_size((shape){height, width, 3});
    if (whole)
        memcpy(rgb, pixels, bytes);
    g_free(pixels);
    g_object_unref(image);
    return whole;
}

static bool decode(mapping file, int height, int width, uint8_t *rgb) {
    VipsImage *image;
    return (vips_thumbnail_buffer((void *)file.bytes, file.size, &image, width, "height", height,
                                  "size", VIPS_SIZE_FORCE, "option_string", "fail_on=truncated",
                                  nullptr) == 0 &&
            write_rgb(image, height, width, rgb)) ||
           fail_to_decode(file);
}

/* GLib allocates with malloc. */
static bool read_values(mapping file, raster *picture) {
    VipsImage *next,
        *image = vips_image_new_from_buffer(file.bytes, file.size, "fail_on=truncated", nullptr);
    if (!image)
        return fail_to_decode(file);
    const bool upright = advance(&image, vips_autorot(image, &next, nullptr), &next);
    *picture = header_of(image);
    picture->values = upright ? vips_image_write_to_memory(image, nullptr) : nullptr;
    g_object_unref(image);
    return picture->values || fail_to_decode(file);
}

static bool resize(const uint8_t *from, shape size, int height, int width, uint8_t *rgb) {
    VipsImage *resized, *image = vips_image_new_from_memory(from, shape_size(size), size.width,
                                                            size.height, 3, VIPS_FORMAT_UCHAR);
    if (!image)
        return fail("it is too large to resize");
    image->Type = VIPS_INTERPRETATION_sRGB;
    const bool done = vips_thumbnail_image(image, &resized, width, "height", height, "size",
                                           VIPS_SIZE_FORCE, nullptr) == 0 &&
                      write_rgb(resized, height, width, rgb);
    g_object_unref(image);
    return done || fail("it cannot be resized");
}

const picture_decoder crow_decoder = {start, measure, decode, read_values, resize};
