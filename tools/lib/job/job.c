#include "job/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/sealed.h"
#include "network/plan_json.h"

void row_limit_to_data(const run_context *run, cJSON *row) {
    const double side = fmax(run->frame.input.height, run->frame.input.width);
    put_number(row, "images",
               fmin(field_number(row, "images"), field_number(run->data, "training")));
    put_number(row, "image_size", fmin(field_number(row, "image_size"), side));
}

cJSON *row_for(const run_context *run, const char *role, const char *genome_name) {
    cJSON *row = cJSON_CreateObject();
    put_text(row, "role", role);
    put_text(row, "genome", genome_name);
    put_number(row, "seed", run_number(run, "SEED"));
    put_number(row, "epochs", run_number(run, "EPOCHS"));
    put_number(row, "images", run_number(run, "SUBSET"));
    put_number(row, "image_size", run_number(run, "IMAGE_SIZE"));
    row_limit_to_data(run, row);
    return row;
}

static shape shrunk(shape image, int side) {
    const double factor = side / fmax(image.height, image.width);
    return (shape){(int)lround(image.height * factor), (int)lround(image.width * factor),
                   image.channels};
}

bool row_training(const run_context *run, const cJSON *row, training *wanted) {
    *wanted = (training){.images = {0, field_integer(row, "images")},
                         .epochs = field_number(row, "epochs"),
                         .batch = run_integer(run, "BATCH"),
                         .seed = (uint64_t)field_number(row, "seed")};
    network_frame frame = run->frame;
    frame.input = shrunk(frame.input, field_integer(row, "image_size"));
    return plan_of_genome(field_text(row, "genome"), &frame, &wanted->plan);
}

cJSON *job_for_row(const run_context *run, const cJSON *row) {
    training wanted;
    if (!row_training(run, row, &wanted))
        return nullptr;
    cJSON *job = cJSON_CreateObject();
    put_text(job, "kind", "training");
    put(job, "plan", plan_to_json(&wanted.plan));
    put_fields(job, row, NAMES("epochs", "images", "seed"));
    put_number(job, "batch", wanted.batch);
    put_text(job, "data", field_text(run->data, "fingerprint"));
    put_text(job, "backend", run_text(run, "BACKEND"));
    put_text(job, "precision", run_text(run, "PRECISION"));
    put_number(job, "mathematics", run_number(run, "mathematics"));
    const bool final = field_is(row, "role", "final");
    if (final)
        put_text(job, "model", field_text(row, "genome"));
    const cJSON *threads = field(run->settings, "fixed_threads");
    if (threads)
        put_number(job, "threads", field_number(threads, final ? "lone" : "search"));
    return job;
}

cJSON *job_for_genomes(const run_context *run, cJSON *genomes) {
    cJSON *job = cJSON_CreateObject();
    const bool table = run_has(run, "TABLE");
    put_text(job, "kind", table ? "table" : "command");
    put_text(job, "source",
             table ? field_text(run->data, "fingerprint") : run_text(run, "EVALUATE"));
    put(job, "genomes", genomes);
    return job;
}

digest job_key(const cJSON *job) {
    char *text = cJSON_PrintUnformatted(job);
    if (!text)
        die("out of memory");
    digest key = digest_of(text, strlen(text));
    free(text);
    return key;
}

file_path job_stem(digest key) {
    return path_of("jobs/%s", key.text);
}

file_path job_cache_stem(const run_context *run, digest key) {
    return path_of("%s/trainings/%.2s/%s", run_text(run, "CACHE"), key.text, key.text);
}

cJSON *result_read(const char *stem, digest key) {
    cJSON *result = sealed_read(path_of("%s.result", stem).text);
    if (!result)
        return nullptr;
    if (field_is(result, "key", key.text) &&
        (!field(result, "model") ||
         field_is(result, "model", file_digest(path_of("%s.safetensors", stem).text).text)))
        return result;
    cJSON_Delete(result);
    fail("%s.result, or the model beside it, is damaged", stem);
    return nullptr;
}

bool result_is_intact(const char *stem, digest key) {
    cJSON *result = result_read(stem, key);
    const bool intact = result;
    cJSON_Delete(result);
    return intact;
}

static bool copy_part(const char *source_stem, const char *target_stem, const char *extension) {
    return file_copy(path_of("%s.%s", source_stem, extension).text,
                     path_of("%s.%s", target_stem, extension).text);
}

bool result_copy(const char *source_stem, const char *target_stem, digest key) {
    cJSON *result = result_read(source_stem, key);
    bool copied = result &&
                  (!field(result, "model") || copy_part(source_stem, target_stem, "safetensors")) &&
                  copy_part(source_stem, target_stem, "result");
    cJSON_Delete(result);
    return copied;
}

void row_take_outcome(cJSON *row, const cJSON *result, const cJSON *outcome) {
    for (const cJSON *value = outcome->child; value; value = value->next)
        put_copy(row, value->string, value);
    if (field(result, "kernels"))
        put_fields(row, result, NAMES("kernels", "threads"));
    put_number(row, "seconds", field_number(result, "seconds"));
}

digest key_from_text(const char *text) {
    digest key = {""};
    memcpy(key.text, text, strnlen(text, sizeof key.text - 1));
    return key;
}
