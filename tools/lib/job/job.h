/* A job is one evaluation. Its key is the hash of its file's content, which is all that decides its
 * result. docs/formats.md describes the file. */
#pragma once

#include "base/digest.h"
#include "base/path.h"
#include "settings/context.h"

typedef enum { JOB_TRAINING, JOB_TABLE, JOB_COMMAND } job_kind;

typedef struct {
    network_plan plan;
    double epochs;
    int images, seed;
    int batch;   /* 0 for the recipe's */
    digest data; /* its fingerprint */
    char backend[16], precision[16];
    int mathematics;
    int threads;   /* 0 unless the back end's bits depend on the count */
    bool balanced; /* each class counts the same, and rare ones get their shift */

    /* Only a final training has these. It scores the test split, and keeps the model. */
    genome_text model;
    int held_out;     /* images at the end of the validation split, to calibrate on */
    bool single_view; /* the model does not also look at the mirror image */
} training_job;

/* It owns its text and its array. */
typedef struct {
    digest key;
    job_kind kind;
    training_job training; /* JOB_TRAINING */

    /* JOB_TABLE and JOB_COMMAND. */
    char *source; /* the table's fingerprint, or the command */
    genome_text *genomes;
    int genome_count;
} job_spec;

static inline bool training_is_final(const training_job *wanted) {
    return *wanted->model.text;
}

/* Fails on a genome that makes no network. The job owns nothing. */
[[nodiscard]] bool job_for_training(const run_context *run, const training_spec *spec, bool final,
                                    job_spec *job);

/* A look-up in the table, or a call of the user's command. It copies `genomes`. */
[[nodiscard]] job_spec job_for_genomes(const run_context *run, const genome_text *genomes,
                                       int count);

void job_free(job_spec *job);

/* Of the job's files without their extension: in the run, and in the cache. */
file_path job_stem(digest key);
file_path job_cache_stem(const run_context *run, digest key);

/* The key that `text` starts with. */
digest key_from_text(const char *text);

/* In job_json.c. */

/* The key that the rest of `job` gives. */
digest job_key(const job_spec *job);
[[nodiscard]] bool job_write(const char *path, const job_spec *job);
[[nodiscard]] bool job_read(const char *path, job_spec *job);
