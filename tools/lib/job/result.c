#include "job/result.h"

#include <stdlib.h>

#include "base/json_fields.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/sealed.h"

static const member CHECKSUMS[] = {
    MEMBER_AS("key", job_result, key.text), MEMBER_AS("model", job_result, model.text), {}};

job_result result_begin(digest key, int outcome_count) {
    job_result result = {.key = key,
                         .cost = {.threads = NAN},
                         .outcomes = allocate(outcome_count, sizeof(job_outcome)),
                         .outcome_count = outcome_count};
    for (int i = 0; i < outcome_count; i++)
        result.outcomes[i] = NO_OUTCOME;
    return result;
}

void result_free(job_result *result) {
    free(result->outcomes);
    free(result->predictions);
    *result = (job_result){};
}

static cJSON *predictions_to_json(const job_result *result) {
    cJSON *object = cJSON_CreateObject();
    put_number(object, "first", result->first_image);
    cJSON *labels = cJSON_AddArrayToObject(object, "label");
    cJSON *classes = cJSON_AddArrayToObject(object, "predicted");
    cJSON *shares = cJSON_AddArrayToObject(object, "probability");
    for (int i = 0; i < result->prediction_count; i++) {
        const test_answer *answer = &result->predictions[i];
        cJSON_AddItemToArray(labels, cJSON_CreateNumber(answer->label));
        cJSON_AddItemToArray(classes, cJSON_CreateNumber(answer->predicted));
        cJSON_AddItemToArray(shares, cJSON_CreateNumber(answer->probability));
    }
    return object;
}

static const cJSON *first_in_json(const cJSON *object, const char *name) {
    return cJSON_GetArrayItem(field(object, name), 0);
}

static void predictions_from_json(const cJSON *object, job_result *result) {
    result->first_image = field_integer(object, "first");
    result->predictions = allocate(cJSON_GetArraySize(field(object, "label")), sizeof(test_answer));
    const cJSON *label = first_in_json(object, "label");
    const cJSON *class = first_in_json(object, "predicted");
    const cJSON *share = first_in_json(object, "probability");
    for (; label && class && share; label = label->next, class = class->next, share = share->next)
        result->predictions[result->prediction_count++] = (test_answer){
            (uint16_t)label->valueint, (uint16_t)class->valueint, cJSON_GetNumberValue(share)};
}

static bool write_json(const char *path, const job_result *result) {
    cJSON *object = cJSON_CreateObject();
    members_to_json(CHECKSUMS, result, object, ABSENT_LEFT_OUT);
    members_to_json(COST_MEMBERS, &result->cost, object, ABSENT_LEFT_OUT);
    cJSON *outcomes = cJSON_AddArrayToObject(object, "outcomes");
    for (int i = 0; i < result->outcome_count; i++)
        members_to_json(OUTCOME_MEMBERS, &result->outcomes[i], append_object(outcomes),
                        ABSENT_LEFT_OUT);
    if (result->predictions)
        put(object, "predictions", predictions_to_json(result));
    const bool written = sealed_write(path, object);
    cJSON_Delete(object);
    return written;
}

static bool read_json(const char *path, job_result *result) {
    cJSON *object = sealed_read(path);
    if (!object)
        return false;
    members_from_json(CHECKSUMS, result, object);
    members_from_json(COST_MEMBERS, &result->cost, object);
    const cJSON *outcomes = field(object, "outcomes"), *outcome;
    result->outcomes = allocate(cJSON_GetArraySize(outcomes), sizeof(job_outcome));
    cJSON_ArrayForEach(outcome, outcomes) {
        members_from_json(OUTCOME_MEMBERS, &result->outcomes[result->outcome_count++], outcome);
    }
    if (field_is_set(object, "predictions"))
        predictions_from_json(field(object, "predictions"), result);
    cJSON_Delete(object);
    return true;
}

bool result_write(const char *stem, const job_result *result) {
    return write_json(path_of("%s.result", stem).text, result);
}

bool result_read(const char *stem, digest key, job_result *result) {
    *result = (job_result){};
    if (!read_json(path_of("%s.result", stem).text, result))
        return false;
    if (digest_equal(result->key, key) && result->outcome_count &&
        (!*result->model.text ||
         digest_equal(result->model, file_digest(path_of("%s.safetensors", stem).text))))
        return true;
    result_free(result);
    return fail("%s.result, or the model beside it, is damaged", stem);
}

bool result_is_intact(const char *stem, digest key) {
    job_result result;
    const bool intact = result_read(stem, key, &result);
    result_free(&result);
    return intact;
}

static bool copy_part(const char *source_stem, const char *target_stem, const char *extension) {
    return file_copy(path_of("%s.%s", source_stem, extension).text,
                     path_of("%s.%s", target_stem, extension).text);
}

bool result_copy(const char *source_stem, const char *target_stem, digest key) {
    job_result result;
    const bool copied =
        result_read(source_stem, key, &result) &&
        (!*result.model.text || copy_part(source_stem, target_stem, "safetensors")) &&
        copy_part(source_stem, target_stem, "result");
    result_free(&result);
    return copied;
}
