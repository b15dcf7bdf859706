#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#ifdef WITH_JPEG
#include <jpeglib.h>
#endif

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "base/shape.h"

static const char USAGE[] =
    "FORMAT DIR\n"
    "Writes a small, easily learnt data set in an official format to where DATA_DIR=DIR finds it,\n"
    "and prints its folder. FORMAT is mnist, fashion-mnist, cifar10, cifar100, tiny-imagenet or\n"
    "photos. CIFAR's formats fix the classes and the size.";

typedef struct {
    char *folder;
    int counts[2]; /* of training and test images */
    int classes, noise;
    shape image;
    gsl_rng *rng;
} generator;

/* A class is a pattern of stripes and brightness that survives shifts and mirrors. */
static void draw(const generator *set, int label, uint8_t *pixels) {
    double phase = 2 * M_PI * gsl_rng_uniform(set->rng);
    double frequency = 2 * M_PI * (1 + label / 2 % 2) / set->image.width;
    int tones = set->image.channels == 1 ? (set->classes + 3) / 4 : 3;
    for (size_t i = 0; i < shape_size(set->image); i++) {
        int pixel = (int)i / set->image.channels, channel = (int)i % set->image.channels;
        int along = label % 2 ? pixel % set->image.width : pixel / set->image.width;
        int tone = label / 4 / (int)lround(pow(tones, channel)) % tones;
        double level = 60 + 140.0 * (tone + 0.5) / tones + 45 * sin(frequency * along + phase) +
                       gsl_ran_gaussian(set->rng, set->noise);
        pixels[i] = (uint8_t)fmin(fmax(level, 0), 255);
    }
}

static output begin(const generator *set, const char *name) {
    char *path = text_format("%s/%s", set->folder, name);
    output out;
    must(output_open(&out, path));
    free(path);
    return out;
}

static void write_idx_split(const generator *set, const char *prefix, int count) {
    gzFile files[2];
    for (int part = 0; part < 2; part++) {
        char *path = text_format("%s/%s-%s-ubyte.gz", set->folder, prefix,
                                 part ? "labels-idx1" : "images-idx3");
        uint32_t header[] = {htobe32(part ? 0x801 : 0x803), htobe32(count),
                             htobe32(set->image.height), htobe32(set->image.width)};
        files[part] = gzopen(path, "wb1");
        must(gzwrite(files[part], header, part ? 8 : 16) || fail("cannot write %s", path));
        free(path);
    }
    uint8_t *pixels = allocate(shape_size(set->image), 1);
    for (int i = 0; i < count; i++) {
        draw(set, i % set->classes, pixels);
        gzwrite(files[0], pixels, (unsigned)shape_size(set->image));
        gzputc(files[1], i % set->classes);
    }
    free(pixels);
    must((gzclose(files[0]) == Z_OK && gzclose(files[1]) == Z_OK) || fail("cannot write"));
}

static void write_idx(generator *set) {
    set->image.channels = 1;
    write_idx_split(set, "train", set->counts[0]);
    write_idx_split(set, "t10k", set->counts[1]);
}

static void write_batch(const generator *set, const char *name, int first, int end) {
    output out = begin(set, name);
    for (int i = first; i < end; i++) {
        uint8_t pixels[32 * 32][3];
        draw(set, i % set->classes, pixels[0]);
        if (set->classes == 100)
            fputc(i % 100 / 5, out.stream);
        fputc(i % set->classes, out.stream);
        for (int value = 0; value < 3 * 32 * 32; value++)
            fputc(pixels[value % (32 * 32)][value / (32 * 32)], out.stream);
    }
    must(output_commit(&out));
}

static void begin_cifar(generator *set, int classes, const char *names_file) {
    set->classes = classes;
    set->image = (shape){32, 32, 3};
    output out = begin(set, names_file);
    for (int c = 0; c < classes; c++)
        fprintf(out.stream, "pattern%02d\n", c);
    must(output_commit(&out));
}

static void write_cifar10(generator *set) {
    begin_cifar(set, 10, "batches.meta.txt");
    for (int batch = 0; batch < 5; batch++) {
        char *name = text_format("data_batch_%d.bin", batch + 1);
        write_batch(set, name, batch * set->counts[0] / 5, (batch + 1) * set->counts[0] / 5);
        free(name);
    }
    write_batch(set, "test_batch.bin", 0, set->counts[1]);
}

static void write_cifar100(generator *set) {
    begin_cifar(set, 100, "fine_label_names.txt");
    write_batch(set, "train.bin", 0, set->counts[0]);
    write_batch(set, "test.bin", 0, set->counts[1]);
}

#ifdef WITH_JPEG
static void put_jpeg(FILE *stream, shape image, uint8_t *pixels) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_height = image.height;
    jpeg.image_width = image.width;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (uint8_t *row = pixels; jpeg.next_scanline < jpeg.image_height; row += 3L * image.width)
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}
#else
static void put_jpeg(FILE *stream, shape image, const uint8_t *pixels) {
    (void)stream, (void)image, (void)pixels;
    die("this build has no libjpeg, which comes with libvips");
}
#endif

/* Frees `name`. */
static void write_picture(const generator *set, char *name, int label) {
    uint8_t *pixels = allocate(shape_size(set->image), 1);
    draw(set, label, pixels);
    output out = begin(set, name);
    put_jpeg(out.stream, set->image, pixels);
    must(output_commit(&out));
    free(pixels);
    free(name);
}

static void write_tiny_imagenet(generator *set) {
    output ids = begin(set, "wnids.txt"), words = begin(set, "words.txt");
    for (int c = 0; c < set->classes; c++) {
        fprintf(ids.stream, "n%08d\n", c);
        fprintf(words.stream, "n%08d\tpattern%02d, stripes\n", c, c);
    }
    for (int i = 0, c = 0; i < set->counts[0]; c = ++i % set->classes)
        write_picture(set, text_format("train/n%08d/images/n%08d_%d.JPEG", c, c, i), c);
    output annotations = begin(set, "val/val_annotations.txt");
    for (int i = 0, c = 0; i < set->counts[1]; c = ++i % set->classes) {
        write_picture(set, text_format("val/images/val_%d.JPEG", i), c);
        fprintf(annotations.stream, "val_%d.JPEG\tn%08d\t0\t0\t1\t1\n", i, c);
    }
    must(output_commit(&ids) && output_commit(&words) && output_commit(&annotations));
}

static void write_photos(generator *set) {
    for (int i = 0, c = 0; i < set->counts[0]; c = ++i % set->classes)
        write_picture(set, text_format("pattern%02d/%d.jpg", c, i), c);
}

static const struct {
    const char *name, *folder;
    void (*write)(generator *set);
} FORMATS[] = {{"mnist", "mnist", write_idx},
               {"fashion-mnist", "fashion-mnist", write_idx},
               {"cifar10", "cifar-10-batches-bin", write_cifar10},
               {"cifar100", "cifar-100-binary", write_cifar100},
               {"tiny-imagenet", "tiny-imagenet-200", write_tiny_imagenet},
               {"photos", "photos", write_photos}};

int main(int argc, char **argv) {
    generator set = {.counts = {300, 100}, .classes = 4, .noise = 30};
    int side = 16, seed = 1;
    const option options[] = {
        {"training", "N", "training images; for photos, all (300)", .integer = &set.counts[0]},
        {"test", "N", "test images (100)", .integer = &set.counts[1]},
        {"classes", "N", "classes, which the images take in turn (4)", .integer = &set.classes},
        {"size", "N", "height and width (16)", .integer = &side},
        {"noise", "N", "its deviation, in levels of 255 (30)", .integer = &set.noise},
        {"seed", "N", "of the stripes' places and the noise (1)", .integer = &seed},
        {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    for (int i = 0; arguments.count == 2 && i < COUNT_OF(FORMATS); i++)
        if (strcmp(arguments.values[0], FORMATS[i].name) == 0) {
            set.folder = text_format("%s/%s", arguments.values[1], FORMATS[i].folder);
            set.image = (shape){side, side, 3};
            set.rng = random_stream(seed, "sample data", 0, 0);
            must(folder_make(set.folder));
            FORMATS[i].write(&set);
            puts(set.folder);
            gsl_rng_free(set.rng);
            free(set.folder);
            return 0;
        }
    die_usage("give a format and a folder; see --help");
}
