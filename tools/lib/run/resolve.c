#include "run/resolve.h"

#include <string.h>

#include "base/cores.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/random.h"
#include "budget/timing.h"
#include "job/job.h"
#include "run/inputs.h"
#include "settings/combination.h"
#include "settings/setting_table.h"
#include "settings/settings.h"

enum { PHOTO_SECONDS = 600, TRAININGS_FOR_TWO_SEEDS = 50, MEMORY_SAMPLES = 64 };

/* Loading libtorch is slow, so a GPU is tried only where the driver is. */
static bool settle_backend(cJSON *settings) {
    loaded_backend loaded;
    const char *precision =
        field_is_set(settings, "PRECISION") ? field_text(settings, "PRECISION") : "auto";
    if (!field_is_set(settings, "BACKEND")) {
        const bool has_gpu = file_exists("/dev/nvidiactl");
        const bool works =
            has_gpu && backend_load(&(backend_request){"cuda", precision, 1}, &loaded);
        if (has_gpu && !works)
            notice("training on the CPU: %s", failure());
        put_text(settings, "BACKEND", works ? "cuda" : "cpu");
    }
    const char *name = field_text(settings, "BACKEND");
    if (strcmp(name, "cuda") == 0 && field_is(settings, "LAUNCHER", "slurm")) {
        settle_text(settings, "PRECISION", "bf16"); /* a login node has no GPU to ask */
        return true;
    }
    if (!backend_load(&(backend_request){name, precision, run_threads(settings, true)}, &loaded))
        return false;
    settle_text(settings, "PRECISION", loaded.precision);
    if (strcmp(name, "torch") == 0) { /* whose bits depend on the count */
        cJSON *threads = cJSON_AddObjectToObject(settings, "fixed_threads");
        put_number(threads, "search", run_threads(settings, false));
        put_number(threads, "lone", loaded.threads);
    }
    return true;
}

/* Photos get the wide space, and stages until the last map is at most 6 pixels a side. */
static void settle_for_photos(cJSON *settings, const dataset *data) {
    const int side = data->image.height;
    settle_text(settings, "SPACE", "wide");
    settle_text(settings, "NODES", side >= 112 ? "2,2,3,3,3" : side >= 56 ? "2,3,3,3" : "3,3,3");
    if (!field_is_set(settings, "ITERATIONS") && !field_is_set(settings, "TRAININGS"))
        settle_number(settings, "TIME", PHOTO_SECONDS);
}

static void settle_flock(cJSON *settings) {
    const char *methods = field_text(settings, "METHOD");
    settle_number(settings, "FLOCK",
                  method_default_flock(method_named(strchr(methods, ',') ? "bcsa" : methods)));
}

static void settle_search(cJSON *settings) {
    const bool timed = field_is_set(settings, "TIME");
    settle_flock(settings);
    if (!timed && !field_is_set(settings, "TRAININGS"))
        settle_number(settings, "ITERATIONS", 50);
    if (field_is_set(settings, "TABLE") || field_is_set(settings, "GENES"))
        return;
    settle_text(settings, "SPACE", "paper");
    settle_text(settings, "NODES", "3,4,5");
    if (timed || field_is_set(settings, "EVALUATE"))
        return;
    const double moves =
        field_number(settings, "FLOCK") * (field_number(settings, "ITERATIONS") + 1);
    const double trainings = fmin(field_number(settings, "TRAININGS"), moves);
    settle_number(settings, "EPOCHS", 1);
    settle_number(settings, "FINALISTS", 3);
    settle_number(settings, "RANDOM_NETWORKS", field_number(settings, "FINALISTS"));
    settle_number(settings, "FINALIST_SEEDS", trainings < TRAININGS_FOR_TWO_SEEDS ? 1 : 2);
    settle_number(settings, "FINAL_EPOCHS", 20);
}

static void settle_defaults(cJSON *settings, const dataset *data) {
    const bool search = field_is(settings, "goal", "search");
    if (data->photos && search && !field_is_set(settings, "EVALUATE"))
        settle_for_photos(settings, data);
    if (search)
        settle_search(settings);
    else
        settle_number(settings, "EPOCHS", field_is(settings, "goal", "train") ? 10 : 1);
    if (!field_is_set(settings, "TABLE") && !field_is_set(settings, "GENES")) {
        settle_text(settings, "WIDTHS", "32,64,128");
        settle_number(settings, "DENSE", data->photos ? 256 : 1024);
    }
}

/* The training of a network of the run, as the `index`th of a sample. */
static bool sample_training(const run_context *run, int index, training *wanted) {
    const cJSON *list = field(run->settings, "list");
    if (list)
        return row_training(run, cJSON_GetArrayItem(list, index % cJSON_GetArraySize(list)),
                            wanted);
    genome_text drawn = {""};
    if (run_is_search(run)) {
        gsl_rng *rng = random_stream(run->searches[0].seed, "sample", index, 0);
        const genome genes = genome_random(&run->space, rng);
        drawn = genome_print(&run->space, &genes);
        gsl_rng_free(rng);
    }
    cJSON *row =
        row_for(run, "candidate", run_is_search(run) ? drawn.text : run_text(run, "GENOME"));
    if (!field_is_set(row, "epochs"))
        put_number(row, "epochs", 1);
    const bool valid = row_training(run, row, wanted);
    cJSON_Delete(row);
    return valid;
}

static bool check_run(const run_context *run) {
    for (int m = 0; m < run->method_count; m++) {
        search_state search;
        if (!run_start_search(run, m, &search))
            return false;
        search_free(&search);
    }
    training wanted;
    return !run_trains(run) || sample_training(run, 0, &wanted);
}

int resolve_workers(const run_context *run, int jobs) {
    if (field_is(run->settings, "LAUNCHER", "slurm"))
        return jobs ? jobs
                    : (int)fmax(usable_cores(), run_integer(run, "FLOCK") * run->method_count);
    const int wanted =
        jobs ? jobs
             : (int)fmax(1, floor((double)usable_cores() / run_threads(run->settings, false)));
    if (!run_trains(run) || wanted == 1)
        return wanted;
    const double all_memory = machine_memory();
    double largest = 1;
    training sampled;
    for (int i = 0; i < MEMORY_SAMPLES && sample_training(run, i, &sampled); i++)
        largest = fmax(largest, fmin(all_memory, (double)training_bytes(&sampled)));
    return (int)fmax(1, fmin(wanted, machine_free_memory() / largest));
}

static void begin(cJSON *settings, const run_request *request) {
    put_text(settings, "goal", request->goal);
    put_text(settings, "experiment", request->experiment);
    cJSON_AddBoolToObject(settings, "altered_budget", request->altered);
    put_text(settings, "version", CROW_VERSION);
    put_text(settings, "commit", request->commit);
    put_number(settings, "mathematics", MATHEMATICS_VERSION);
    if (!field_is_set(settings, "FROM"))
        put(settings, "start", cJSON_CreateArray());
}

static bool resolve_with(run_context *run, const run_request *request, cJSON *settings, bool is_new,
                         dataset *data) {
    if (field_is_set(settings, "DATA") && !inputs_attach_data(settings, data))
        return false;
    if (is_new)
        settle_defaults(settings, data);
    if (!run_from_settings(run, settings) || (run_has(run, "LIST") && !inputs_attach_list(run)) ||
        !check_run(run))
        return false;
    if (!is_new || !run_trains(run))
        return true;
    return settle_backend(settings) &&
           (!run_has(run, "TIME") ||
            timing_settle(run, data, resolve_workers(run, request->jobs), request->started));
}

bool resolve_run(run_context *run, const run_request *request, const cJSON *given,
                 const cJSON *stored) {
    if (stored && !field_is(stored, "goal", request->goal))
        return fail("OUT holds a run of `make %s`; choose another", field_text(stored, "goal"));
    cJSON *settings = settings_merge(given, stored);
    if (!settings)
        return false;
    if (!stored)
        begin(settings, request);
    dataset data = {0};
    const bool resolved = combination_check(settings) &&
                          (!field_is_set(given, "FROM") || inputs_attach_start(settings)) &&
                          resolve_with(run, request, settings, !stored, &data);
    dataset_close(&data);
    if (resolved)
        combination_note_unused(settings, given);
    return resolved;
}
