#include "model/prediction.h"

#include <stdlib.h>

#include "base/csv.h"
#include "base/integers.h"
#include "base/memory.h"
#include "data/units.h"
#include "train/classifier.h"

/* Bounds the memory, however many pictures there are. */
constexpr size_t CHUNK_BYTES = 1 << 24;

static void put_header(const prediction *job) {
    fputs("file,class,probability", job->stream);
    for (int c = 0; job->every_class && c < job->network->plan.classes; c++) {
        fputc(',', job->stream);
        csv_put_text(job->stream, job->network->class_names[c]);
    }
    fputc('\n', job->stream);
}

static void put_row(const prediction *job, const char *path, const float *probabilities) {
    const int classes = job->network->plan.classes, best = likeliest_class(probabilities, classes);
    csv_put_text(job->stream, path);
    fputc(',', job->stream);
    csv_put_text(job->stream, job->network->class_names[best]);
    fprintf(job->stream, ",%.6f", probabilities[best]);
    for (int c = 0; job->every_class && c < classes; c++)
        fprintf(job->stream, ",%.6f", probabilities[c]);
    fputc('\n', job->stream);
}

static bool predict_chunk(const prediction *job, picture_list chunk, int *rows) {
    const model *network = job->network;
    const classifier trained = model_classifier(network, job->backend);
    size_t classes = network->plan.classes;
    uint8_t *pixels = allocate(chunk.count, shape_size(network->image));
    float *probabilities = allocate(chunk.count * classes, sizeof *probabilities);
    char **faults = allocate(chunk.count, sizeof *faults);
    picture_facts *facts = allocate(chunk.count, sizeof *facts);
    bool done = pictures_to_pixels(chunk, network->image, network->range, pixels, faults, facts) &&
                classify(&trained, network->image, chunk.count, pixels, probabilities);
    units_tell_of_blanks(chunk, facts, network->range);
    free(facts);
    for (int i = 0; i < chunk.count; i++) {
        char *path = tree_full_path(chunk.files, chunk.indices[i]);
        if (done && !faults[i] && (*rows)++ == 0)
            put_header(job);
        if (done && !faults[i])
            put_row(job, path, probabilities + i * classes);
        else if (done && chunk.files->count == 1)
            done = fail("%s: %s", path, faults[i]);
        else if (done)
            notice("left out %s: %s", path, faults[i]);
        free(path);
        free(faults[i]);
    }
    free(faults);
    free(probabilities);
    free(pixels);
    return done;
}

bool predict_pictures(const prediction *job, const char *input) {
    tree files;
    bool done = tree_open(&files, input, ANY_DEPTH);
    picture_list pictures = done ? pictures_in(&files) : (picture_list){0};
    size_t bytes_each =
        shape_size(job->network->image) + job->network->plan.classes * sizeof(float);
    int most = (int)(CHUNK_BYTES / bytes_each) + 1, rows = 0;
    for (int first = 0; done && first < pictures.count; first += most) {
        picture_list chunk = {&files, pictures.indices + first,
                              smaller(pictures.count - first, most)};
        done = predict_chunk(job, chunk, &rows);
    }
    free(pictures.indices);
    tree_close(&files);
    return done && (rows || fail("found no picture that can be read in %s", input));
}
