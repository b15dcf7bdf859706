#include "data/pictures.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gsl/gsl_statistics_int.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "base/integers.h"
#include "base/memory.h"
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

picture_list pictures_in(const tree *files) {
    picture_list pictures = {files, allocate(files->count, sizeof(int)), 0};
    for (int i = 0; i < files->count; i++) {
        const char *path = files->files[i].path;
        mapping file = {0};
        if (!*path || is_named(path, PICTURE_NAMES) || is_named(path, RAW_NAMES) ||
            map_picture(files, i, &file))
            pictures.indices[pictures.count++] = i;
        mapping_close(&file);
    }
    return pictures;
}

static const picture_decoder *load_decoder(void) {
    static const picture_decoder *decoder;
    if (decoder)
        return decoder;
    void *library = dlopen("pictures.so", RTLD_NOW);
    const picture_decoder *found = library ? dlsym(library, "crow_decoder") : nullptr;
    if (!found)
        fail("reading pictures needs libvips: install it, run 'make setup' and build again (%s)",
             dlerror());
    else if (found->start())
        decoder = found;
    return decoder;
}

bool pictures_usual_side(picture_list pictures, int *side) {
    enum { SAMPLES = 31 };
    const picture_decoder *decoder = load_decoder();
    if (!decoder)
        return false;
    int sides[SAMPLES], count = 0;
    for (int i = 0; i < pictures.count && count < SAMPLES;) {
        mapping file;
        shape size;
        bool measured = map_picture(pictures.files, pictures.indices[i], &file) &&
                        decoder->measure(file, &size);
        mapping_close(&file);
        if (measured)
            sides[count++] = smaller(size.height, size.width);
        i += measured ? pictures.count / SAMPLES + 1 : 1;
    }
    *side = count ? (int)gsl_stats_int_median(sides, 1, count) : 0;
    return count ||
           fail("no picture in %s can be read; of the last, %s", pictures.files->root, failure());
}

typedef struct {
    const picture_decoder *decoder;
    picture_list pictures;
    shape image;
    uint8_t *pixels;
    char **faults;
    atomic_int next;
} decoding;

static void to_grey(const uint8_t *rgb, size_t count, uint8_t *grey) {
    for (size_t i = 0; i < count; i++, rgb += 3)
        grey[i] = (uint8_t)((299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000);
}

static void *decode_some(void *context) {
    decoding *job = context;
    size_t bytes = shape_size(job->image);
    bool grey = job->image.channels == 1;
    uint8_t *rgb = allocate(bytes, 3);
    for (int i; (i = job->next++) < job->pictures.count;) {
        uint8_t *out = job->pixels + i * bytes;
        mapping file;
        bool decoded =
            map_picture(job->pictures.files, job->pictures.indices[i], &file) &&
            job->decoder->decode(file, job->image.height, job->image.width, grey ? rgb : out);
        mapping_close(&file);
        job->faults[i] = decoded ? nullptr : text_format("%s", failure());
        if (!decoded)
            memset(out, 0, bytes);
        else if (grey)
            to_grey(rgb, bytes, out);
    }
    free(rgb);
    return nullptr;
}

bool pictures_decode(picture_list pictures, shape image, uint8_t *pixels, char **faults) {
    if (image.channels != 1 && image.channels != 3)
        return fail("pictures have one channel or three, not %d", image.channels);
    decoding job = {load_decoder(), pictures, image, nullptr, faults, 0};
    if (!job.decoder)
        return false;
    job.pixels = pixels;
    int cores = usable_cores();
    pthread_t helpers[CPU_SETSIZE];
    int started = 0;
    while (started < cores - 1 && started < pictures.count - 1 &&
           pthread_create(&helpers[started], nullptr, decode_some, &job) == 0)
        started++;
    decode_some(&job);
    while (started)
        pthread_join(helpers[--started], nullptr);
    return true;
}
