/* A training job: train, score, and store in the cache and the run. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/machine.h"
#include "job/evaluate.h"
#include "job/round.h"
#include "job/scoring.h"
#include "settings/layout.h"

typedef struct {
    const training_job *job;
    file_path cached, checkpoint;
    dataset data;
    loaded_backend backend;
    training training;
    job_result result;
    double first_share, first_report; /* a resumed training does not start at 0 */
} session;

static void report(double share, void *context) {
    session *self = context;
    if (!self->first_report) {
        self->first_share = share;
        self->first_report = clock_seconds();
    }
    const double gained = share - self->first_share;
    round_report_progress(self->result.key, share,
                          gained > 0 ? (clock_seconds() - self->first_report) / gained : 0);
}

static bool open_data(session *self, const char *file) {
    const training_job *job = self->job;
    const dataset *data = &self->data;
    if (!dataset_open(&self->data, file))
        return false;
    if (!digest_equal(job->data, data->fingerprint))
        return fail("%s is not the job's data", file);
    return (job->held_out >= 0 && job->held_out <= data->validation.count && job->images > 0 &&
            job->images <= data->test.first - job->held_out) ||
           fail("the job would train on images that are held out or are for the test");
}

static bool prepare(session *self, const run_context *run) {
    const training_job *job = self->job;
    if (job->mathematics != MATHEMATICS_VERSION)
        return fail("the job is for another version of the trainer's mathematics");
    self->training = (training){.plan = job->plan,
                                .data = &self->data,
                                .images = {0, job->images},
                                .epochs = job->epochs,
                                .batch = job->batch,
                                .seed = (uint64_t)job->seed,
                                .backend = &self->backend,
                                .balanced = job->balanced,
                                .checkpoint = self->checkpoint.text,
                                .key = self->result.key,
                                .checkpoint_seconds = run->setting.checkpoint,
                                .progress = report,
                                .context = self};
    const int threads = job->threads ? job->threads : run_thread_count(run, training_is_final(job));
    return backend_load(&(backend_request){job->backend, job->precision, threads},
                        &self->backend) &&
           open_data(self, run->setting.data.file);
}

static bool train_and_score(session *self) {
    trained_network trained;
    const training_status status = train_network(&self->training, &trained);
    if (status == TRAINING_INTERRUPTED)
        return false;
    const double scoring_started = clock_seconds();
    bool scored = true;
    if (status == TRAINING_DIVERGED)
        outcome_fail(self->result.outcomes);
    else if (training_is_final(self->job))
        scored = score_model(self->job, &self->training, trained.weights,
                             path_of("%s.safetensors", self->cached.text).text, &self->result);
    else
        scored = score_candidate(&self->training, trained.weights, self->result.outcomes);
    free(trained.weights);
    const double seconds = trained.seconds + clock_seconds() - scoring_started;
    self->result.cost.seconds = round(seconds * 1e3) / 1e3;
    return scored;
}

static bool fits_in_memory(const session *self) {
    const double needed = (double)training_bytes(&self->training), offered = machine_memory();
    return self->backend.on_gpu || needed <= offered ||
           fail("it needs %.2f GB of memory, and there are %.2f", needed / 1e9, offered / 1e9);
}

/* `conduct` has read all of the data back, and then touched the lock. Only a file that was written
 * since is worth reading back for each training. */
static bool data_is_sound(const session *self, const char *file) {
    struct stat data, lock;
    return (stat(file, &data) == 0 && stat(LOCK_FILE, &lock) == 0 &&
            data.st_mtime < lock.st_mtime) ||
           dataset_verify(&self->data) || fail("%s was altered during the run", file);
}

static bool work(session *self, const run_context *run, const char *stem) {
    job_result *result = &self->result;
    snprintf(result->cost.kernels, sizeof result->cost.kernels, "%s", self->backend.kernels);
    result->cost.threads = self->backend.threads;
    result->outcomes->trained_parameters = (double)plan_parameters(&self->training.plan);
    result->outcomes->trained_flops = (double)plan_flops(&self->training.plan);
    if (!fits_in_memory(self)) {
        /* Not for the cache, which a larger machine may share. */
        outcome_fail(result->outcomes);
        return result_write(stem, result);
    }
    const bool scored = train_and_score(self);
    if (!data_is_sound(self, run->setting.data.file)) {
        unlink(self->checkpoint.text);
        return false;
    }
    return scored && result_write(self->cached.text, result) &&
           result_copy(self->cached.text, stem, result->key);
}

bool evaluate_training(const run_context *run, const job_spec *job, const char *stem) {
    session self = {.job = &job->training, .cached = job_cache_stem(run, job->key)};
    self.checkpoint = path_of("%s.checkpoint", self.cached.text);
    const file_path lock_file = path_of("%s.lock", self.cached.text);
    const int lock = lock_take(lock_file.text, INFINITY);
    if (lock < 0)
        return false;
    self.result = result_begin(job->key, 1);
    remove_leftovers(self.cached.text);
    const bool done = result_is_intact(self.cached.text, job->key)
                          ? result_copy(self.cached.text, stem, job->key)
                          : prepare(&self, run) && work(&self, run, stem);
    if (done && result_is_intact(self.cached.text, job->key)) {
        /* Whoever comes after this finds the result, whichever file they lock. */
        unlink(self.checkpoint.text);
        unlink(lock_file.text);
    }
    round_end_progress(job->key);
    close(lock);
    result_free(&self.result);
    dataset_close(&self.data);
    return done;
}
