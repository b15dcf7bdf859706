/* From labelled pictures to a collection's pixels. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "data/labelled.h"
#include "data/units.h"

void reading_free(reading *job) {
    free(job->decoded.indices);
    free(job->facts);
}

static void keep_one_channel_if_grey(collection *images) {
    size_t count = (size_t)images->count * images->image.height * images->image.width;
    uint8_t *pixels = images->pixels;
    for (size_t i = 0; i < count; i++)
        if (pixels[3 * i] != pixels[3 * i + 1] || pixels[3 * i] != pixels[3 * i + 2])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    images->image.channels = 1;
}

static bool choose_shape(const reading *job, shape *image) {
    int side = job->size.side;
    if (!job->model && !side && !pictures_usual_side(job->decoded, &side))
        return false;
    if (!job->size.side && side > job->size.most)
        side = job->size.most;
    *image = job->model ? job->model->image : (shape){side, side, 3};
    return true;
}

static void leave_out(collection *images, int index, char *fault) {
    images->samples[index].split = SPLIT_NONE;
    collection_leave_out(images, images->samples[index].source, fault);
    free(fault);
}

static bool is_deep(const reading *job, const collection *images, int index) {
    return images->samples[index].split != SPLIT_NONE && !isnan(job->facts[index].levels.low);
}

/* A few at a time, which bounds the memory. */
static bool map_deep_pictures(const reading *job, pixel_range range, collection *images) {
    constexpr int CHUNK = 256;
    const size_t bytes = shape_size(images->image);
    uint8_t *pixels = allocate(CHUNK, bytes);
    int samples[CHUNK], files[CHUNK];
    char *faults[CHUNK];
    bool mapped = true;
    images->range = range;
    for (int next = 0; mapped && next < images->count;) {
        picture_list chunk = {job->decoded.files, files, 0};
        for (; next < images->count && chunk.count < CHUNK; next++)
            if (is_deep(job, images, next)) {
                samples[chunk.count] = next;
                files[chunk.count++] = job->decoded.indices[next];
            }
        mapped = pictures_to_pixels(chunk, images->image, range, pixels, faults, nullptr);
        for (int i = 0; mapped && i < chunk.count; i++)
            if (faults[i])
                leave_out(images, samples[i], faults[i]);
            else
                memcpy(collection_image(images, samples[i]), pixels + i * bytes, bytes);
    }
    free(pixels);
    return mapped;
}

static pixel_range training_range(const reading *job, const collection *images) {
    pixel_range *levels = allocate(images->count, sizeof *levels);
    int count = 0;
    for (int i = 0; i < images->count; i++)
        if (is_deep(job, images, i) && images->samples[i].split == SPLIT_TRAINING)
            levels[count++] = job->facts[i].levels;
    const pixel_range range = pixel_range_covering(levels, count);
    free(levels);
    return range;
}

bool labelled_settle_range(const reading *job, collection *images) {
    if (!job->facts)
        return true;
    const pixel_range range = training_range(job, images);
    if (!units_agree(job->decoded, job->facts, range))
        return false;
    units_tell_of_blanks(job->decoded, job->facts, range);
    return pixel_range_equal(range, images->range) || map_deep_pictures(job, range, images);
}

static void add_sample(collection *images, int index, const labelled_picture *picture,
                       picture_facts facts) {
    images->samples[index] = (sample){.label = picture->label,
                                      .split = picture->split,
                                      .original = index,
                                      .source = picture->source};
    images->identities[index].content = facts.content;
    if (picture->group)
        collection_set_group(images, index, picture->group, strlen(picture->group));
}

bool labelled_decode(const tree *files, const labelled_picture *pictures, int count, reading *job,
                     collection *images) {
    job->decoded = (picture_list){files, allocate(count, sizeof(int)), count};
    job->facts = allocate(count, sizeof *job->facts);
    for (int i = 0; i < count; i++)
        job->decoded.indices[i] = pictures[i].file;
    char **faults = allocate(count, sizeof *faults);
    bool decoded = choose_shape(job, &images->image) &&
                   collection_grow(images, count, SPLIT_NONE) &&
                   pictures_survey(job->decoded, images->image, images->pixels, faults, job->facts);
    for (int i = 0; decoded && i < count; i++) {
        add_sample(images, i, &pictures[i], job->facts[i]);
        if (faults[i])
            leave_out(images, i, faults[i]);
    }
    free(faults);
    decoded = decoded &&
              map_deep_pictures(job, job->model ? job->model->range : training_range(job, images),
                                images);
    if (decoded && job->model)
        units_tell_of_blanks(job->decoded, job->facts, images->range);
    if (decoded && !job->model)
        keep_one_channel_if_grey(images);
    return decoded;
}
