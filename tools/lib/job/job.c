#include "job/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/members.h"
#include "base/memory.h"

bool job_for_training(const run_context *run, const training_spec *spec, bool final,
                      job_spec *job) {
    const run_settings *settings = &run->setting;
    training planned;
    *job = (job_spec){.kind = JOB_TRAINING};
    if (!run_plan_training(run, spec, &planned))
        return false;
    training_job *wanted = &job->training;
    *wanted = (training_job){.plan = planned.plan,
                             .epochs = spec->epochs,
                             .images = spec->images,
                             .seed = spec->seed,
                             .batch = planned.batch,
                             .data = settings->data.fingerprint,
                             .mathematics = settings->mathematics,
                             .threads = final ? settings->fixed_threads.lone
                                              : settings->fixed_threads.search,
                             .balanced = settings->metric == METRIC_BALANCED};
    snprintf(wanted->backend, sizeof wanted->backend, "%s", BACKEND_NAMES[settings->backend]);
    snprintf(wanted->precision, sizeof wanted->precision, "%s",
             PRECISION_NAMES[settings->precision]);
    if (final) {
        wanted->model = spec->genome;
        wanted->held_out = settings->data.held_out;
        wanted->single_view = settings->single_view;
    }
    job->key = job_key(job);
    return true;
}

job_spec job_for_genomes(const run_context *run, const genome_text *genomes, int count) {
    const run_settings *settings = &run->setting;
    job_spec job = {
        .kind = settings->table ? JOB_TABLE : JOB_COMMAND,
        .source = text_copy(settings->table ? settings->data.fingerprint.text : settings->evaluate),
        .genomes = allocate(count, sizeof *genomes),
        .genome_count = count};
    memcpy(job.genomes, genomes, count * sizeof *genomes);
    job.key = job_key(&job);
    return job;
}

void job_free(job_spec *job) {
    free(job->source);
    free(job->genomes);
    *job = (job_spec){};
}

file_path job_stem(digest key) {
    return path_of("jobs/%s", key.text);
}

file_path job_cache_stem(const run_context *run, digest key) {
    return path_of("%s/trainings/%.2s/%s", run->setting.cache, key.text, key.text);
}

digest key_from_text(const char *text) {
    digest key = {""};
    memcpy(key.text, text, strnlen(text, sizeof key.text - 1));
    return key;
}
