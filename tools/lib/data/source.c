#include "data/source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "data/known.h"
#include "data/readers.h"

bool source_open(data_source *source, const source_request *request) {
    const char *data = request->data, *labels = request->labels;
    const bool chooses = labels && *labels && strcmp(labels, "auto") != 0;
    *source = (data_source){.files = TREE_EMPTY,
                            .job = {.labels = chooses ? labels : nullptr, .model = request->model},
                            .arrays = ARRAY_SET_EMPTY};
    const known_set *set = known_set_named(data);
    struct stat status;
    const bool exists = stat(data, &status) == 0;
    if (set && exists)
        notice("taking %s for the known data set; for the folder, write ./%s", data, data);
    if (set)
        return known_set_open(set, request->data_dir, request->server, &source->files);
    if (!exists)
        return fail("'%s' is not a folder, an archive, a list or a known name (" KNOWN_NAMES ")",
                    data);
    if (!S_ISDIR(status.st_mode) && has_list_name(data))
        return list_open(&source->list, data, &source->job, &source->files);
    return tree_open(&source->files, data, ANY_DEPTH);
}

/* A folder that holds nothing but an archive stands for it. */
static bool is_archive(const tree *files) {
    return files->count == 1 &&
           (!*files->files[0].path ||
            span_matches(span_of(basename(files->files[0].path)), "*.@(zip|npz|tgz|tar|tar.*)"));
}

/* The official formats come in their own shape. */
static bool fit_to_model(const model_input *model, collection *images) {
    if (memcmp(&images->image, &model->image, sizeof(shape)) == 0)
        return true;
    const tree files = {.count = images->count, .rasters = allocate(images->count, sizeof(raster))};
    const picture_list all = {&files, allocate(images->count, sizeof(int)), images->count};
    for (int i = 0; i < all.count; i++) {
        files.rasters[i] = (raster){images->image, {'u', 1}, collection_image(images, i), false};
        all.indices[i] = i;
    }
    uint8_t *pixels = allocate(all.count, shape_size(model->image));
    char **faults = allocate(all.count, sizeof *faults);
    bool fitted = pictures_to_pixels(all, model->image, model->range, pixels, faults, nullptr);
    for (int i = 0; i < all.count; i++) {
        fitted = fitted && (!faults[i] || fail("image %d: %s", i + 1, faults[i]));
        free(faults[i]);
    }
    free(images->pixels);
    images->pixels = pixels;
    images->image = model->image;
    free(faults);
    free(all.indices);
    free(files.rasters);
    return fitted;
}

bool source_read(data_source *source, picture_size size, const char *scratch, collection *images) {
    tree *files = &source->files;
    reading *job = &source->job;
    job->size = size;
    if (source->list.part_count)
        return list_read(&source->list, files, job, images);
    if (is_archive(files) && !tree_unpack(files, scratch))
        return false;
    const char *mark = official_layout_mark(files);
    if (mark)
        return read_official_layout(files, mark, images) &&
               (!job->model || fit_to_model(job->model, images));
    return arrays_are_in(files) ? arrays_read(&source->arrays, files, job, images)
                                : read_photos(files, &source->list, job, images);
}

bool source_settle_range(const data_source *source, collection *images) {
    return labelled_settle_range(&source->job, images);
}

void source_close(data_source *source) {
    arrays_free(&source->arrays);
    list_free(&source->list);
    reading_free(&source->job);
    tree_close(&source->files);
}
