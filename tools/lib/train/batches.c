#include "train/batches.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

batch_source batches_open(const training *job, const recipe *chosen) {
    const dataset *data = job->data;
    const size_t image = shape_size(job->plan.input), count = chosen->batch;
    return (batch_source){
        .job = job,
        .recipe = chosen,
        .normaliser = normaliser_of(data->image, job->plan.input, data->mean, data->deviation),
        .order = allocate(job->images.count, sizeof(int)),
        .epoch = -1,
        .plain = allocate(image, sizeof(float)),
        .images = allocate(count * image, sizeof(float)),
        .dropout = allocate(count * job->plan.dense, sizeof(float)),
        .labels = allocate(count, sizeof(uint16_t))};
}

void batches_close(batch_source *source) {
    free(source->order);
    free(source->plain);
    free(source->images);
    free(source->dropout);
    free(source->labels);
}

static void shuffle(batch_source *source, int64_t epoch) {
    const image_range images = source->job->images;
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

static void fill_image(batch_source *source, int slot, int image, gsl_rng *rng) {
    const recipe *chosen = source->recipe;
    const dataset *data = source->job->data;
    const shape size = source->normaliser.input;
    float *out = source->images + slot * shape_size(size);
    /* Mirrored in every other epoch, an image repeats less than by the toss of a coin. */
    const bool mirror = chosen->mirrors && (image + source->epoch) % 2;
    const int down = random_below(rng, 2 * chosen->shift + 1) - chosen->shift;
    const int right = random_below(rng, 2 * chosen->shift + 1) - chosen->shift;
    const bool moves = mirror || down || right;
    normalise_image(&source->normaliser, data->pixels + image * shape_size(data->image),
                    moves ? source->plain : out);
    if (moves)
        move_image(out, source->plain, size, down, right, mirror);
    if (chosen->erased)
        erase_square(out, size, chosen->erased, rng);
    source->labels[slot] = data->labels[image];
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
    fill_dropout(source->dropout, (size_t)count * job->plan.dense, source->recipe->dropout, rng);
    gsl_rng_free(rng);
    return (batch){count, source->images, source->labels, source->dropout};
}
