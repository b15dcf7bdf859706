#include "data/pictures.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gsl/gsl_statistics_int.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "data/decoder.h"

#define RAW_NAMES "*.@(arw|cr2|cr3|dng|nef|orf|raf|rw2)"
#define PICTURE_NAMES \
    "*.@(jp?(e)g|jpe|jfif|png|gif|webp|tif?(f)|bmp|hei[cf]|avif|jxl|jp2|p[bgpn]m|psd)"

static bool is_named(const char *path, const char *pattern) {
    const char *extension = strrchr(path, '.');
    return extension && fnmatch(pattern, extension, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Only these formats reach libvips, which would also render documents and run them through
 * ImageMagick. In a signature, ? is any byte and 0 a zero. */
static bool has_signature(mapping file) {
    static const char *const signatures[] = {"\xFF\xD8\xFF", "\x89PNG",     "GIF8",
                                             "RIFF????WEBP", "II*0",        "MM0*",
                                             "II+0",         "MM0+",        "BM??????????00",
                                             "????ftyphei",  "????ftypmif", "????ftypmsf",
                                             "????ftyphev",  "????ftypavi", "\xFF\x0A",
                                             "000\x0CJXL",   "000\x0CjP",   "P4\n",
                                             "P5\n",         "P6\n",        "P5 ",
                                             "P6 ",          "P2\n",        "P3\n"};
    for (int s = 0; s < COUNT_OF(signatures); s++) {
        const uint8_t *wanted = (const uint8_t *)signatures[s];
        size_t i = 0;
        while (wanted[i] && i < file.size &&
               (wanted[i] == '?' || file.bytes[i] == (wanted[i] == '0' ? 0 : wanted[i])))
            i++;
        if (!wanted[i])
            return true;
    }
    return false;
}

static bool map_picture(const tree *files, int index, mapping *file) {
    *file = (mapping){0};
    if (is_named(files->files[index].path, RAW_NAMES))
        return fail("it is a camera's raw file; export it as JPEG");
    return tree_map(files, index, file) && (file->size || fail("it is empty")) &&
           (has_signature(*file) || fail("it is not in a known picture format"));
}

bool has_picture_name(const char *path) {
    return is_named(path, PICTURE_NAMES) || is_named(path, RAW_NAMES);
}

picture_list pictures_in(const tree *files) {
    picture_list pictures = {files, allocate(files->count, sizeof(int)), 0};
    for (int i = 0; i < files->count; i++) {
        const char *path = files->files[i].path;
        mapping file = {0};
        if (!*path || has_picture_name(path) || map_picture(files, i, &file))
            pictures.indices[pictures.count++] = i;
        mapping_close(&file);
    }
    return pictures;
}

/* Set before any thread starts, where a picture needs it. */
static const picture_decoder *decoder;

static bool load_decoder(void) {
    if (decoder)
        return true;
    void *library = dlopen("pictures.so", RTLD_NOW);
    const picture_decoder *found = library ? dlsym(library, "crow_decoder") : nullptr;
    if (!found)
        fail("reading pictures needs libvips: install it, run 'make setup' and build again (%s)",
             dlerror());
    else if (found->start())
        decoder = found;
    return decoder;
}

static int add_library(struct dl_phdr_info *library, size_t, void *context) {
    struct stat status;
    if (fnmatch("*@(vips|heif)*", basename(library->dlpi_name), FNM_EXTMATCH) == 0 &&
        stat(library->dlpi_name, &status) == 0)
        *(int64_t *)context += status.st_size + status.st_mtim.tv_sec;
    return 0;
}

digest pictures_decoders(void) {
    int64_t libraries = 0;
    if (load_decoder())
        dl_iterate_phdr(add_library, &libraries);
    return digest_of(&libraries, sizeof libraries);
}

static bool measure(const tree *files, int index, raster *header) {
    if (files->rasters) {
        *header = files->rasters[index];
        return true;
    }
    mapping file;
    const bool measured = map_picture(files, index, &file) && decoder->measure(file, header);
    mapping_close(&file);
    return measured;
}

bool pictures_usual_side(picture_list pictures, int *side) {
    constexpr int SAMPLES = 31;
    if (!pictures.files->rasters && !load_decoder())
        return false;
    int sides[SAMPLES], count = 0;
    for (int i = 0; i < pictures.count && count < SAMPLES;) {
        raster header;
        const bool measured = measure(pictures.files, pictures.indices[i], &header);
        if (measured)
            sides[count++] = smaller(header.size.height, header.size.width);
        i += measured ? pictures.count / SAMPLES + 1 : 1;
    }
    *side = count ? (int)gsl_stats_int_median(sides, 1, count) : 0;
    return count ||
           fail("no picture in %s can be read; of the last, %s", pictures.files->root, failure());
}

typedef struct {
    picture_list pictures;
    shape image;
    pixel_range range;
    uint8_t *pixels;
    char **faults;
    picture_facts *facts; /* may be nullptr */
    bool surveys;         /* deep pictures are only measured */
} decoding;

static bool needs_resizing(const raster *picture, shape image) {
    return picture->size.height != image.height || picture->size.width != image.width;
}

/* What learnt from 8-bit pictures alone takes deep ones only in the usual scales. */
static bool usual_range(const raster *picture, pixel_range *range) {
    constexpr double TWELVE_BITS = 4095;
    const pixel_range levels = raster_levels(picture);
    const bool has_16_bits = picture->type.kind == 'u' && picture->type.bytes == 2;
    *range = (pixel_range){0, has_16_bits ? UINT16_MAX : levels.high <= 1 ? 1 : UINT8_MAX};
    return (has_16_bits ? levels.high > TWELVE_BITS || levels.high == 0
                        : levels.low >= 0 && levels.high <= UINT8_MAX) ||
           fail("its values run from %g to %g, and the training pictures had 8 bits; save it so",
                levels.low, levels.high);
}

/* `file` is empty for a picture from an array. */
static bool convert_raster(const decoding *job, int i, const raster *picture, mapping file,
                           uint8_t *rgb) {
    const shape image = job->image, own = {picture->size.height, picture->size.width, 3};
    const bool deep = number_is_deep(picture->type);
    pixel_range range = job->range;
    if (deep && job->facts) {
        job->facts[i].levels = raster_levels(picture);
        job->facts[i].is_float = picture->type.kind == 'f';
    }
    if (deep && job->surveys) {
        memset(rgb, 0, shape_size((shape){image.height, image.width, 3}));
        return true;
    }
    if (deep && !pixel_range_is_set(range) && !usual_range(picture, &range))
        return false;
    /* An ordinary 16-bit photo, whose colour profile libvips applies. */
    if (file.size && picture->type.kind == 'u' && picture->type.bytes == 2 &&
        pixel_range_equal(range, (pixel_range){0, UINT16_MAX}))
        return decoder->decode(file, image.height, image.width, rgb);
    if (!needs_resizing(picture, image)) {
        raster_to_rgb(picture, range, rgb);
        return true;
    }
    uint8_t *whole = allocate(shape_size(own), 1);
    raster_to_rgb(picture, range, whole);
    const bool resized = decoder->resize(whole, own, image.height, image.width, rgb);
    free(whole);
    return resized;
}

static void note_content(const decoding *job, int i, const void *bytes, size_t size) {
    if (job->facts)
        job->facts[i] = (picture_facts){.levels = {NAN, NAN}, .content = XXH3_64bits(bytes, size)};
}

static bool decode_file(const decoding *job, int i, mapping file, uint8_t *rgb) {
    note_content(job, i, file.bytes, file.size);
    raster picture;
    if (!decoder->measure(file, &picture))
        return false;
    if (!number_is_deep(picture.type))
        return decoder->decode(file, job->image.height, job->image.width, rgb);
    const bool decoded =
        decoder->read_values(file, &picture) && convert_raster(job, i, &picture, file, rgb);
    free((void *)picture.values);
    return decoded;
}

static bool decode_to_rgb(const decoding *job, int i, uint8_t *rgb) {
    const tree *files = job->pictures.files;
    const int index = job->pictures.indices[i];
    if (files->rasters) {
        const raster *picture = &files->rasters[index];
        note_content(job, i, picture->values, shape_size(picture->size) * picture->type.bytes);
        return convert_raster(job, i, picture, (mapping){}, rgb);
    }
    mapping file;
    const bool decoded = map_picture(files, index, &file) && decode_file(job, i, file, rgb);
    mapping_close(&file);
    return decoded;
}

static void to_grey(const uint8_t *rgb, size_t count, uint8_t *grey) {
    for (size_t i = 0; i < count; i++, rgb += 3)
        grey[i] = (uint8_t)((299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000);
}

static void decode_one(void *context, int i) {
    const decoding *job = context;
    const size_t bytes = shape_size(job->image);
    const bool grey = job->image.channels == 1;
    uint8_t *out = job->pixels + i * bytes, *rgb = grey ? allocate(bytes, 3) : nullptr;
    const bool decoded = decode_to_rgb(job, i, grey ? rgb : out);
    job->faults[i] = decoded ? nullptr : text_format("%s", failure());
    if (!decoded)
        memset(out, 0, bytes);
    else if (grey)
        to_grey(rgb, bytes, out);
    free(rgb);
}

static bool needs_decoder(picture_list pictures, shape image) {
    const raster *rasters = pictures.files->rasters;
    for (int i = 0; i < pictures.count; i++)
        if (!rasters || needs_resizing(&rasters[pictures.indices[i]], image))
            return true;
    return false;
}

static bool decode_all(decoding *job) {
    if (job->image.channels != 1 && job->image.channels != 3)
        return fail("pictures have one channel or three, not %d", job->image.channels);
    if (needs_decoder(job->pictures, job->image) && !load_decoder())
        return false;
    const bool was_alone = on_all_cores(job, decode_one, job->pictures.count) == 1;
    /* All threads share libvips's messages, so only a second try, alone, tells a fault's cause. */
    for (int i = 0; !was_alone && i < job->pictures.count; i++)
        if (job->faults[i]) {
            free(job->faults[i]);
            decode_one(job, i);
        }
    return true;
}

bool pictures_to_pixels(picture_list pictures, shape image, pixel_range range, uint8_t *pixels,
                        char **faults, picture_facts *facts) {
    return decode_all(&(decoding){pictures, image, range, pixels, faults, facts, .surveys = false});
}

bool pictures_survey(picture_list pictures, shape image, uint8_t *pixels, char **faults,
                     picture_facts *facts) {
    return decode_all(&(decoding){pictures, image, {}, pixels, faults, facts, .surveys = true});
}
