/* A job's reader and writer. The fields and their order make the key, under which caches hold
 * results. So a new field goes at the end, and is written only by the jobs that use it. */
#include <stdlib.h>
#include <string.h>

#include "base/json_fields.h"
#include "base/members.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "job/job.h"
#include "network/plan_json.h"

static const char *const KIND_NAMES[] = {
    [JOB_TRAINING] = "training", [JOB_TABLE] = "table", [JOB_COMMAND] = "command"};

static const member ALWAYS_WRITTEN[] = {MEMBER(training_job, epochs),
                                        MEMBER(training_job, images),
                                        MEMBER(training_job, seed),
                                        MEMBER(training_job, batch),
                                        MEMBER_AS("data", training_job, data.text),
                                        MEMBER(training_job, backend),
                                        MEMBER(training_job, precision),
                                        MEMBER(training_job, mathematics),
                                        {}};

static const member WRITTEN_IF_USED[] = {MEMBER_AS("model", training_job, model.text),
                                         MEMBER(training_job, threads),
                                         MEMBER(training_job, balanced),
                                         MEMBER(training_job, held_out),
                                         MEMBER(training_job, single_view),
                                         {}};

static cJSON *job_to_json(const job_spec *job) {
    cJSON *object = cJSON_CreateObject();
    put_text(object, "kind", KIND_NAMES[job->kind]);
    if (job->kind == JOB_TRAINING) {
        put(object, "plan", plan_to_json(&job->training.plan));
        members_to_json(ALWAYS_WRITTEN, &job->training, object, ABSENT_AS_NULL);
        members_to_json(WRITTEN_IF_USED, &job->training, object, ZERO_LEFT_OUT);
        return object;
    }
    put_text(object, "source", job->source);
    cJSON *genomes = cJSON_AddArrayToObject(object, "genomes");
    for (int i = 0; i < job->genome_count; i++)
        cJSON_AddItemToArray(genomes, cJSON_CreateString(job->genomes[i].text));
    return object;
}

static bool job_from_json(const cJSON *object, job_spec *job) {
    int kind = 0;
    while (kind < COUNT_OF(KIND_NAMES) && !field_is(object, "kind", KIND_NAMES[kind]))
        kind++;
    if (kind == COUNT_OF(KIND_NAMES))
        return fail("it has no known kind");
    job->kind = kind;
    if (job->kind == JOB_TRAINING) {
        members_from_json(ALWAYS_WRITTEN, &job->training, object);
        members_from_json(WRITTEN_IF_USED, &job->training, object);
        return plan_from_json(field(object, "plan"), &job->training.plan);
    }
    const cJSON *genomes = field(object, "genomes"), *text;
    job->source = text_copy(field_text(object, "source"));
    job->genomes = allocate(cJSON_GetArraySize(genomes), sizeof *job->genomes);
    cJSON_ArrayForEach(text, genomes) {
        if (!cJSON_IsString(text))
            return fail("its genomes are not texts");
        job->genomes[job->genome_count++] = genome_text_of(text->valuestring);
    }
    return true;
}

static digest key_of_json(const cJSON *object) {
    char *text = cJSON_PrintUnformatted(object);
    if (!text)
        die("out of memory");
    const digest key = digest_of(text, strlen(text));
    free(text);
    return key;
}

digest job_key(const job_spec *job) {
    cJSON *object = job_to_json(job);
    const digest key = key_of_json(object);
    cJSON_Delete(object);
    return key;
}

bool job_write(const char *path, const job_spec *job) {
    cJSON *object = job_to_json(job);
    const bool written = sealed_write(path, object);
    cJSON_Delete(object);
    return written;
}

/* A field that this release does not know would change the result, and so it shows in the key. */
bool job_read(const char *path, job_spec *job) {
    *job = (job_spec){};
    cJSON *object = sealed_read(path);
    if (!object)
        return false;
    job->key = key_of_json(object);
    const bool valid = job_from_json(object, job) &&
                       (digest_equal(job->key, job_key(job)) || fail("another release wrote it"));
    cJSON_Delete(object);
    if (!valid)
        job_free(job);
    return valid || fail("%s is not a job: %s", path, failure());
}
