#include "budget/speed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/json_fields.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "budget/probe.h"
#include "settings/defaults.h"
#include "settings/layout.h"
#include "settings/settings_json.h"

constexpr int FEWEST_PROBES = 2;
constexpr double MOST_MEASURING_SECONDS = 30;

double speed_seconds_for(const run_context *run, double share) {
    return fmin(MOST_MEASURING_SECONDS, share * run->setting.time);
}

training_spec speed_trial_spec(const run_context *run, const char *genome_name, bool lone) {
    training_spec spec = (lone ? run_final_spec : run_candidate_spec)(run, genome_name);
    default_number(&spec.epochs, lone ? LEAST_FINAL_EPOCHS : 1);
    return spec;
}

/* Returns the number of probes, or 0 after a failure. */
static int probe_each(const run_context *run, const speed_job *job, const dataset *data,
                      const loaded_backend *loaded, probe *probes) {
    /* Half of the time goes to setting the networks up. */
    const double each = job->count == 1 ? job->seconds : job->seconds / job->count / 2;
    const double deadline = clock_seconds() + job->seconds;
    int count = 0;
    for (; count < job->count && (count < FEWEST_PROBES || clock_seconds() < deadline); count++) {
        const training_spec spec = speed_trial_spec(run, job->genomes[count], job->lone);
        training wanted;
        if (!run_plan_training(run, &spec, &wanted))
            return 0;
        wanted.data = data;
        wanted.backend = loaded;
        if (!probe_training(&wanted, each, &probes[count]))
            return 0;
    }
    return count;
}

bool speed_measure(const run_context *run, const speed_job *job, double started,
                   speed_result *result) {
    const run_settings *settings = &run->setting;
    const backend_request request = {BACKEND_NAMES[settings->backend],
                                     PRECISION_NAMES[settings->precision],
                                     run_thread_count(run, job->lone)};
    loaded_backend loaded;
    dataset data;
    if (!backend_load(&request, &loaded) || !dataset_open(&data, settings->data.file))
        return false;
    probe *probes = allocate(job->count, sizeof *probes);
    const int count = probe_each(run, job, &data, &loaded, probes);
    if (count) {
        probe_fit(probes, count, result->speed.factors);
        /* libtorch and CUDA take seconds to start. Our own kernels' start is lost in the noise. */
        const double start = settings->backend == BACKEND_CPU ? 0 : probes[0].ready - started;
        result->speed.start_seconds = fmax(LEAST_JOB_SECONDS, start);
        result->seconds = clock_seconds() - started;
    }
    free(probes);
    dataset_close(&data);
    return count;
}

bool speed_launch(const run_context *run, const speed_job *job, const char *folder,
                  const char *path) {
    const run_settings *settings = &run->setting;
    const file_path launch = path_of_tool("launch"), measure = path_of_tool("measure-speed"),
                    slots = path_of("%d", settings->gpu_slots),
                    threads = path_of("%d", run_thread_count(run, job->lone)),
                    seconds = path_of("%g", job->seconds);
    // clang-format off
    const char *const prefix[] = {
        launch.text, "--launcher", LAUNCHER_NAMES[settings->launcher],
        "--gpus", settings->gpus ? settings->gpus : "", "--slots", slots.text,
        "--flags", settings->slurm_flags ? settings->slurm_flags : "",
        "--threads", threads.text, "--result", path, "--"};
    const char *const command[] = {
        measure.text, "--seconds", seconds.text, "--output", path, job->lone ? "--lone" : "--"};
    // clang-format on
    const char **call =
        allocate(COUNT_OF(prefix) + COUNT_OF(command) + job->count + 1, sizeof *call);
    const bool launched = settings->launcher == LAUNCHER_SLURM || settings->backend == BACKEND_CUDA;
    void *end = mempcpy(call, prefix, launched ? sizeof prefix : 0);
    end = mempcpy(end, command, sizeof command);
    memcpy(end, job->genomes, job->count * sizeof *call);
    const bool done = child_run(call, &(child_setup){.folder = folder}, nullptr, nullptr);
    free(call);
    return done || fail("cannot measure how fast trainings are, which TIME needs");
}

bool speed_launch_before_run(const run_context *run, const speed_job *job, speed_result *result) {
    file_path folder = path_of("%s/measuring-XXXXXX", run->setting.cache);
    if (!mkdtemp(folder.text))
        return fail("cannot write in %s: %s", run->setting.cache, strerror(errno));
    const bool measured =
        settings_write(path_of("%s/" SETTINGS_FILE, folder.text).text, &run->setting) &&
        speed_launch(run, job, folder.text, "trainings.speed") &&
        speed_result_read_json(path_of("%s/trainings.speed", folder.text).text, result);
    return measured && path_remove(folder.text); /* a failed Slurm job's log lies there */
}

bool speed_result_write_json(const char *path, const speed_result *result) {
    cJSON *object = cJSON_CreateObject();
    put(object, "factors", cJSON_CreateDoubleArray(result->speed.factors, WORK_KINDS));
    put_number(object, "start_seconds", result->speed.start_seconds);
    put_number(object, "seconds", result->seconds);
    const bool written = sealed_write(path, object);
    cJSON_Delete(object);
    return written;
}

bool speed_result_read_json(const char *path, speed_result *result) {
    cJSON *object = sealed_read(path);
    if (!object)
        return false;
    *result = (speed_result){
        speed_from_json(field(object, "factors"), field_number(object, "start_seconds")),
        field_number(object, "seconds")};
    cJSON_Delete(object);
    return true;
}
