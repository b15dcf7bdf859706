/* A training job: train, score, and store in the cache and the run. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "job/evaluate.h"
#include "job/round.h"
#include "model/model.h"
#include "network/plan_json.h"
#include "train/classifier.h"

typedef struct {
    const cJSON *job;
    digest key;
    file_path cached, checkpoint;
    dataset data;
    loaded_backend backend;
    training training;
    cJSON *result, *outcome;
    double first_share, first_report; /* a resumed training does not start at 0 */
} session;

static void report(double share, void *context) {
    session *self = context;
    if (!self->first_report) {
        self->first_share = share;
        self->first_report = clock_seconds();
    }
    const double gained = share - self->first_share;
    round_report_progress(self->key, share,
                          gained > 0 ? (clock_seconds() - self->first_report) / gained : 0);
}

static int threads_for(const run_context *run, const cJSON *job) {
    if (field(job, "threads"))
        return field_integer(job, "threads");
    return run_threads(run->settings, field(job, "model"));
}

static bool prepare(session *self, const run_context *run) {
    const cJSON *job = self->job;
    if (field_integer(job, "mathematics") != MATHEMATICS_VERSION)
        return fail("the job is for another version of the trainer's mathematics");
    self->checkpoint = path_of("%s.checkpoint", self->cached.text);
    self->training = (training){.data = &self->data,
                                .images = {0, field_integer(job, "images")},
                                .epochs = field_number(job, "epochs"),
                                .batch = field_integer(job, "batch"),
                                .seed = (uint64_t)field_number(job, "seed"),
                                .backend = &self->backend,
                                .checkpoint = self->checkpoint.text,
                                .key = self->key,
                                .checkpoint_seconds = run_number(run, "CHECKPOINT"),
                                .progress = report,
                                .context = self};
    const backend_request request = {field_text(job, "backend"), field_text(job, "precision"),
                                     threads_for(run, job)};
    const char *file = field_text(run->data, "file");
    return plan_from_json(field(job, "plan"), &self->training.plan) &&
           backend_load(&request, &self->backend) && dataset_open(&self->data, file) &&
           (field_is(job, "data", self->data.fingerprint.text) ||
            fail("%s is not the job's data", file));
}

static cJSON *predictions_of(const dataset *data, image_range split, const float *probabilities) {
    cJSON *predictions = cJSON_CreateObject();
    put_number(predictions, "first", split.first);
    cJSON *labels = cJSON_AddArrayToObject(predictions, "label");
    cJSON *classes = cJSON_AddArrayToObject(predictions, "predicted");
    cJSON *shares = cJSON_AddArrayToObject(predictions, "probability");
    for (int image = 0; image < split.count; image++, probabilities += data->classes) {
        const int best = likeliest_class(probabilities, data->classes);
        cJSON_AddItemToArray(labels, cJSON_CreateNumber(data->labels[split.first + image]));
        cJSON_AddItemToArray(classes, cJSON_CreateNumber(best));
        cJSON_AddItemToArray(shares, cJSON_CreateNumber(round(probabilities[best] * 1e6) / 1e6));
    }
    return predictions;
}

/* `predictions` may be nullptr. */
static bool score(const session *self, const float *weights, image_range split, scores *found,
                  cJSON **predictions) {
    const dataset *data = &self->data;
    /* A model is scored as `predict` will use it. */
    const classifier network = {.plan = &self->training.plan,
                                .weights = weights,
                                .mean = data->mean,
                                .deviation = data->deviation,
                                .backend = &self->backend,
                                .mirrors = data->mirrors && field(self->job, "model")};
    float *probabilities = allocate((size_t)split.count * data->classes, sizeof(float));
    bool scored = classify(&network, data->image, split.count,
                           data->pixels + split.first * shape_size(data->image), probabilities);
    *found = scores_of(split.count, data->classes, probabilities, data->labels + split.first);
    if (scored && predictions)
        *predictions = predictions_of(data, split, probabilities);
    free(probabilities);
    return scored;
}

static void take_scores(cJSON *outcome, scores found) {
    if (!isfinite(found.loss)) {
        put_text(outcome, "failure", "the training diverged: its outputs are not finite");
        return;
    }
    put_number(outcome, "accuracy", found.accuracy);
    put_number(outcome, "balanced_accuracy", found.balanced);
    put_number(outcome, "per_output", found.per_output);
    put_number(outcome, "loss", found.loss);
}

static bool validate(session *self, const float *weights) {
    scores found;
    if (!score(self, weights, self->data.validation, &found, nullptr))
        return false;
    take_scores(self->outcome, found);
    return true;
}

/* The only place that reads the test split. */
static bool test_and_keep(session *self, float *weights) {
    const file_path path = path_of("%s.safetensors", self->cached.text);
    const model kept =
        model_of(&self->training.plan, weights, field_text(self->job, "model"), &self->data);
    scores found;
    cJSON *predictions;
    if (self->training.images.count <= self->data.training.count) {
        if (!score(self, weights, self->data.validation, &found, nullptr))
            return false;
        put_number(self->outcome, "validation_accuracy", found.accuracy);
    }
    if (!model_save(&kept, path.text) ||
        !score(self, weights, self->data.test, &found, &predictions))
        return false;
    take_scores(self->outcome, found);
    put_text(self->result, "model", file_digest(path.text).text);
    put(self->result, "predictions", predictions);
    return true;
}

static bool train_and_score(session *self) {
    trained_network trained;
    const training_status status = train_network(&self->training, &trained);
    if (status == TRAINING_INTERRUPTED)
        return false;
    const double scoring_started = clock_seconds();
    bool scored = true;
    if (status == TRAINING_DIVERGED)
        put_text(self->outcome, "failure", failure());
    else if (field(self->job, "model"))
        scored = test_and_keep(self, trained.weights);
    else
        scored = validate(self, trained.weights);
    free(trained.weights);
    const double seconds = trained.seconds + clock_seconds() - scoring_started;
    put_number(self->result, "seconds", round(seconds * 1e3) / 1e3);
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
    self->result = result_begin(self->key);
    self->outcome = append_object(field(self->result, "outcomes"));
    put_text(self->result, "kernels", self->backend.kernels);
    put_number(self->result, "threads", self->backend.threads);
    put_number(self->outcome, "trained_parameters", (double)plan_parameters(&self->training.plan));
    put_number(self->outcome, "trained_flops", (double)plan_flops(&self->training.plan));
    if (!fits_in_memory(self)) {
        /* Not for the cache, which a larger machine may share. */
        put_text(self->outcome, "failure", failure());
        return sealed_write(path_of("%s.result", stem).text, self->result);
    }
    const bool scored = train_and_score(self);
    if (!data_is_sound(self, field_text(run->data, "file"))) {
        unlink(self->checkpoint.text);
        return false;
    }
    return scored && sealed_write(path_of("%s.result", self->cached.text).text, self->result) &&
           result_copy(self->cached.text, stem, self->key);
}

bool evaluate_training(const run_context *run, const cJSON *job, const char *stem) {
    session self = {.job = job, .key = job_key(job)};
    self.cached = job_cache_stem(run, self.key);
    const file_path lock_file = path_of("%s.lock", self.cached.text);
    const int lock = lock_take(lock_file.text, INFINITY);
    if (lock < 0)
        return false;
    remove_leftovers(self.cached.text);
    const bool done = result_is_intact(self.cached.text, self.key)
                          ? result_copy(self.cached.text, stem, self.key)
                          : prepare(&self, run) && work(&self, run, stem);
    if (done && result_is_intact(self.cached.text, self.key)) {
        /* Whoever comes after this finds the result, whichever file they lock. */
        unlink(path_of("%s.checkpoint", self.cached.text).text);
        unlink(lock_file.text);
    }
    round_end_progress(self.key);
    close(lock);
    cJSON_Delete(self.result);
    dataset_close(&self.data);
    return done;
}
