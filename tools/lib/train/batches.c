#include "train/batches.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

/* A counting sort by class. */
static class_members members_of(const dataset *data, image_range images) {
    class_members members = {.images = allocate(images.count, sizeof(int)),
                             .starts = allocate(data->classes + 1, sizeof(int))};
    int *next = class_sizes(data, images);
    for (int c = 0, placed = 0; c < data->classes; c++) {
        const int count = next[c];
        next[c] = placed;
        if (count)
            members.starts[++members.classes] = placed += count;
    }
    for (int i = images.first; i < images.first + images.count; i++)
        members.images[next[data->labels[i]]++] = i;
    free(next);
    return members;
}

batch_source batches_open(const training *job, const recipe *chosen) {
    const dataset *data = job->data;
    const size_t image = shape_size(job->plan.input), count = chosen->batch;
    return (batch_source){
        .job = job,
        .recipe = chosen,
        .normaliser = normaliser_of(data->image, job->plan.input, data->mean, data->deviation),
        .order = allocate(job->images.count, sizeof(int)),
        .epoch = -1,
        .members = job->balanced ? members_of(data, job->images) : (class_members){},
        .plain = allocate(image, sizeof(float)),
        .other = allocate(image, sizeof(float)),
        .images = allocate(count * image, sizeof(float)),
        .dropout = allocate(count * job->plan.dropout_units, sizeof(float)),
        .labels = allocate(count, sizeof(uint16_t))};
}

void batches_close(batch_source *source) {
    free(source->order);
    free(source->members.images);
    free(source->members.starts);
    free(source->plain);
    free(source->other);
    free(source->images);
    free(source->dropout);
    free(source->labels);
}

/* The classes take the epoch's places in turn. Each goes round its own images, on from where the
 * last epoch left it, so that a large class is seen whole over several epochs. */
static void take_classes_in_turn(batch_source *source, int64_t epoch) {
    const class_members *members = &source->members;
    const int count = source->job->images.count;
    for (int i = 0; i < count; i++) {
        const int64_t place = epoch * count + i;
        const int *start = members->starts + place % members->classes;
        source->order[i] =
            members->images[start[0] + place / members->classes % (start[1] - start[0])];
    }
}

static void shuffle(batch_source *source, int64_t epoch) {
    const image_range images = source->job->images;
    if (source->job->balanced)
        take_classes_in_turn(source, epoch);
    else
        for (int i = 0; i < images.count; i++)
            source->order[i] = images.first + i;
    gsl_rng *rng = random_stream(source->job->seed, "order", epoch, 0);
    gsl_ran_shuffle(rng, source->order, images.count, sizeof *source->order);
    gsl_rng_free(rng);
    source->epoch = epoch;
}

static void erase_square(float *image, shape size, int side, gsl_rng *rng) {
    const int top = random_below(rng, size.height - side + 1);
    const int left = random_below(rng, size.width - side + 1);
    for (ptrdiff_t y = top; y < top + side; y++)
        memset(image + (y * size.width + left) * size.channels, 0,
               sizeof *image * side * size.channels);
}

static void shift_and_mirror(batch_source *source, int image, float *out, gsl_rng *rng) {
    const recipe *chosen = source->recipe;
    const dataset *data = source->job->data;
    const shape size = source->normaliser.input;
    /* Mirrored in every other epoch, an image repeats less than by the toss of a coin. */
    const bool mirror = chosen->mirrors && (image + source->epoch) % 2;
    const int down = random_below(rng, 2 * chosen->shift + 1) - chosen->shift;
    const int right = random_below(rng, 2 * chosen->shift + 1) - chosen->shift;
    const bool moves = mirror || down || right;
    normalise_image(&source->normaliser, data->pixels + image * shape_size(data->image),
                    moves ? source->plain : out);
    if (moves)
        move_image(out, source->plain, size, down, right, mirror);
}

/* The other image is of any class, so that a blend says nothing about the label. */
static void blend_with_another(batch_source *source, float *image, gsl_rng *rng) {
    const image_range images = source->job->images;
    shift_and_mirror(source, images.first + random_below(rng, images.count), source->other, rng);
    const float share = source->recipe->blend * (float)gsl_rng_uniform(rng);
    for (size_t i = 0; i < shape_size(source->normaliser.input); i++)
        image[i] += share * (source->other[i] - image[i]);
}

static void fill_image(batch_source *source, int slot, int image, gsl_rng *rng) {
    const recipe *chosen = source->recipe;
    const shape size = source->normaliser.input;
    float *out = source->images + slot * shape_size(size);
    shift_and_mirror(source, image, out, rng);
    if (chosen->blend > 0)
        blend_with_another(source, out, rng);
    if (chosen->erased)
        erase_square(out, size, chosen->erased, rng);
    source->labels[slot] = source->job->data->labels[image];
}

/* Each draw gives a byte to each of four units. */
static void fill_dropout(float *factors, size_t count, float share, gsl_rng *rng) {
    const unsigned dropped_below = (unsigned)(256 * share);
    const float choices[] = {0, 256 / (float)(256 - dropped_below)};
    unsigned long bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes = i % 4 ? bytes >> 8 : gsl_rng_get(rng);
        factors[i] = choices[(bytes & 255) >= dropped_below];
    }
}

batch batches_at(batch_source *source, int64_t step) {
    const training *job = source->job;
    const int count = source->recipe->batch;
    gsl_rng *rng = random_stream(job->seed, "augmentation", step, 0);
    for (int slot = 0; slot < count; slot++) {
        const int64_t seen = step * count + slot;
        if (seen / job->images.count != source->epoch)
            shuffle(source, seen / job->images.count);
        fill_image(source, slot, source->order[seen % job->images.count], rng);
    }
    fill_dropout(source->dropout, (size_t)count * job->plan.dropout_units, source->recipe->dropout,
                 rng);
    gsl_rng_free(rng);
    return (batch){count, source->images, source->labels, source->dropout};
}
