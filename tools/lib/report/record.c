#include "report/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "settings/layout.h"

typedef struct {
    const char *name, *folder, *title;
    int images; /* for training and validation */
} official_set;

static const official_set OFFICIAL[] = {
    {"mnist", "mnist", "MNIST", 60000},
    {"fashion-mnist", "fashion-mnist", "Fashion-MNIST", 60000},
    {"cifar10", "cifar-10-batches-bin", "CIFAR-10", 50000},
    {"cifar100", "cifar-100-binary", "CIFAR-100", 50000},
    {"tiny-imagenet", "tiny-imagenet-200", "Tiny-ImageNet", 100000},
};

static bool read_search(record *run, const char *settings_path) {
    int flock, evaluations = field_integer(run->summary, "evaluations");
    if (!json_integer(run->settings, "FLOCK", 1, MAX_FLOCK, &flock))
        return fail("%s: %s", settings_path, failure());
    if (!tracks_read(&run->past, path_of("%s/" HISTORY_FILE, run->folder).text, flock, evaluations))
        return false;
    if (run->past.row_count != evaluations) {
        cJSON_Delete(run->summary);
        run->summary = nullptr;
    }
    return true;
}

static bool test_score_from_json(const cJSON *summary, const cJSON *data, test_score *test) {
    *test = (test_score){.accuracy_with_copies = field_number(summary, "test_accuracy"),
                         .balanced = cJSON_IsTrue(field(summary, "balanced")),
                         .calibration_pictures = field_integer(summary, "calibration_pictures")};
    if (field_is_set(summary, "test_score"))
        return scorecard_from_json(field(summary, "test_score"), &test->card);
    test->card = (scorecard){
        .pictures = field_integer(summary, "test_images"),
        .groups = field_integer(summary, "test_images"),
        .accuracy = test->accuracy_with_copies,
        .accuracy_interval = summary_interval(summary, "test_interval"),
        .balanced_accuracy = field_number(summary, "test_balanced_accuracy"),
        .baseline_accuracy = fmax(field_number(data, "chance"), 1 / field_number(data, "classes"))};
    return true;
}

static bool read_files(record *run) {
    file_path settings = path_of("%s/" SETTINGS_FILE, run->folder);
    file_path summary = path_of("%s/" SUMMARY_FILE, run->folder);
    run->settings = json_read(settings.text);
    if (!run->settings)
        return false;
    if (field_integer(run->settings, "format") != RUN_FORMAT)
        return fail("%s is not in format %d, which this release reads", settings.text, RUN_FORMAT);
    run->data = field(run->settings, "data");
    if (file_exists(summary.text)) {
        run->summary = json_read(summary.text);
        if (!run->summary)
            return false;
        if (!test_score_from_json(run->summary, run->data, &run->test))
            return fail("%s: %s", summary.text, failure());
    }
    return !field_is(run->settings, "goal", "search") || read_search(run, settings.text);
}

bool record_read(record *run, const char *folder) {
    *run = (record){.folder = folder};
    if (read_files(run))
        return true;
    record_release(run);
    return false;
}

void record_release(record *run) {
    cJSON_Delete(run->settings);
    cJSON_Delete(run->summary);
    tracks_release(&run->past);
    scorecard_free(&run->test.card);
    *run = (record){0};
}

static bool has_results(const record *run, const char *goal) {
    if (!field_is(run->settings, "goal", goal))
        return fail("%s is not a run of 'make %s'", run->folder, goal);
    bool scored = run->past.track_count == 0;
    for (int i = 0; i < run->past.track_count; i++)
        scored |= !isnan(track_winner(&run->past.tracks[i])->score[TOP_1]);
    return scored || fail("%s: every candidate failed", run->past.file.name);
}

record *records_read(char *const *folders, int count, const char *goal) {
    record *runs = allocate(count, sizeof *runs);
    for (int i = 0; i < count; i++)
        if (!record_read(&runs[i], folders[i]) || !has_results(&runs[i], goal)) {
            records_release(runs, count);
            return nullptr;
        }
    return runs;
}

void records_release(record *runs, int count) {
    for (int i = 0; i < count; i++)
        record_release(&runs[i]);
    free(runs);
}

const track *record_track(const record *run, const char *method) {
    const track *found = tracks_find(&run->past, method);
    if (!found)
        fail("%s has no rows of the method %s", run->past.file.name, method);
    return found;
}

const cJSON *record_method(const record *run, const char *method) {
    const cJSON *entry, *methods = field(run->summary, "methods");
    cJSON_ArrayForEach(entry, methods) {
        if (field_is(entry, "method", method))
            return entry;
    }
    return nullptr;
}

static const char *text_or(const cJSON *object, const char *name, const char *otherwise) {
    const char *text = field_text(object, name);
    return text ? text : otherwise;
}

const char *record_name(const record *run) {
    return text_or(run->settings, "experiment", text_or(run->data, "name", "your data"));
}

const char *record_budget(const record *run) {
    const bool altered = cJSON_IsTrue(field(run->settings, "altered_budget"));
    return altered ? "custom" : text_or(run->settings, "BUDGET", "custom");
}

/* By the data's name or, since DATA may be any folder, by how the experiment's name starts. */
static const official_set *official_set_of(const record *run) {
    const char *experiment = text_or(run->settings, "experiment", "");
    for (int i = 0; i < COUNT_OF(OFFICIAL); i++)
        if (field_is(run->data, "name", OFFICIAL[i].name) ||
            field_is(run->data, "name", OFFICIAL[i].folder))
            return &OFFICIAL[i];
    for (int i = 0; i < COUNT_OF(OFFICIAL); i++)
        if (strstr(experiment, phrase_of("%s-", OFFICIAL[i].name).text) == experiment)
            return &OFFICIAL[i];
    return nullptr;
}

const char *record_data_title(const record *run) {
    const official_set *official = official_set_of(run);
    return official ? official->title : text_or(run->data, "name", "your data");
}

static double images_of(const record *run) {
    return field_number(run->data, "training") + field_number(run->data, "validation");
}

bool record_is_sample(const record *run) {
    const official_set *official = official_set_of(run);
    return official && images_of(run) < official->images;
}

bool record_is_full(const record *run) {
    return run->summary && strcmp(record_budget(run), "paper") == 0 && !record_is_sample(run);
}

phrase record_label(const record *run) {
    return phrase_of("Ours (%s%s%s)", record_budget(run),
                     record_is_sample(run) ? ", data sample" : "", run->summary ? "" : ", partial");
}

phrase record_data_note(const record *run) {
    const official_set *official = official_set_of(run);
    if (!official || !record_is_sample(run))
        return phrase_of("Data: %s.", record_data_title(run));
    return phrase_of("Data: only a SAMPLE of %s, %s of its %s training images, in %d classes.",
                     official->title, grouped(images_of(run)).text, grouped(official->images).text,
                     field_integer(run->data, "classes"));
}

static phrase fitness_note(const record *run) {
    double epochs = field_number(run->settings, "EPOCHS");
    double images =
        fmin(field_number(run->settings, "SUBSET"), field_number(run->data, "training"));
    if (isnan(images))
        return (phrase){""};
    double side = field_number(run->settings, "IMAGE_SIZE");
    return phrase_of(" A candidate (widths %s) trains for %s on %s images at %gx%g, and is "
                     "scored on %s validation images.",
                     text_or(run->settings, "WIDTHS", "as in the paper"),
                     counted(epochs, "epoch").text, grouped(images).text,
                     fmin(side, field_number(run->data, "height")),
                     fmin(side, field_number(run->data, "width")),
                     grouped(field_number(run->data, "validation")).text);
}

phrase record_caption(const record *run) {
    const track *any = &run->past.tracks[0];
    return phrase_of("%sOur run, at the %s budget: %d crows, iterations 0 to %d.%s %s",
                     run->summary ? "" : "PARTIAL: the run is unfinished or its history is cut. ",
                     record_budget(run), any->flock, any->iteration_count - 1,
                     fitness_note(run).text, record_data_note(run).text);
}

phrase record_origin(const record *run) {
    const cJSON *hardware = field(run->summary, "hardware");
    phrase origin = phrase_of("%s", text_or(hardware, "cpu", "an unknown CPU"));
    if (field_text(hardware, "backend"))
        phrase_add(&origin, ", %s back end in %s", field_text(hardware, "backend"),
                   text_or(hardware, "precision", "fp32"));
    phrase_add(&origin, ", crow-nas %s", text_or(run->summary, "version", "of unknown version"));
    if (*text_or(run->summary, "commit", ""))
        phrase_add(&origin, " at %s", field_text(run->summary, "commit"));
    return origin;
}

interval summary_interval(const cJSON *summary, const char *name) {
    const cJSON *ends = field(summary, name);
    return (interval){cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 0)),
                      cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 1))};
}

phrase summary_estimate(const cJSON *summary, const char *accuracy, const char *bounds) {
    phrase estimate = percent(field_number(summary, accuracy), 2);
    interval ends = summary_interval(summary, bounds);
    if (ends.low < ends.high)
        phrase_add(&estimate, " (%.1f to %.1f)", 100 * ends.low, 100 * ends.high);
    return estimate;
}
