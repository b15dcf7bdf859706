#include "report/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/integers.h"
#include "base/memory.h"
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

static const run_summary NO_SUMMARY = {.parameters = NAN,
                                       .final_epochs = NAN,
                                       .fitness = NAN,
                                       .validation = {NOT_MEASURED, NOT_MEASURED},
                                       .test = {NOT_MEASURED, NOT_MEASURED},
                                       .test_per_output = NAN,
                                       .random = {NOT_MEASURED, NOT_MEASURED},
                                       .cost = {NAN, NAN, NAN, NAN}};

static bool read_search(record *run, const char *settings_path) {
    const int flock = run->settings.flock, evaluations = run->summary.evaluations;
    if (flock < 1 || flock > MAX_FLOCK)
        return fail("%s: FLOCK must be from 1 to %d", settings_path, MAX_FLOCK);
    if (!tracks_read(&run->past, path_of("%s/" HISTORY_FILE, run->folder).text, flock, evaluations))
        return false;
    run->finished &= run->past.rows.count == evaluations;
    return true;
}

static bool read_files(record *run) {
    const file_path settings = path_of("%s/" SETTINGS_FILE, run->folder);
    const file_path summary = path_of("%s/" SUMMARY_FILE, run->folder);
    run->finished = file_exists(summary.text);
    if (!settings_read_unsealed(settings.text, &run->settings) ||
        (run->finished && !summary_read(summary.text, &run->summary)) ||
        (run->settings.goal == GOAL_SEARCH && !read_search(run, settings.text)))
        return false;
    if (!run->finished) {
        summary_free(&run->summary);
        run->summary = NO_SUMMARY;
    }
    return true;
}

bool record_read(record *run, const char *folder) {
    *run = (record){.folder = folder};
    if (read_files(run))
        return true;
    record_release(run);
    return false;
}

void record_release(record *run) {
    settings_free(&run->settings);
    summary_free(&run->summary);
    tracks_release(&run->past);
    *run = (record){0};
}

static bool has_results(const record *run, const char *goal) {
    if (strcmp(GOAL_NAMES[run->settings.goal], goal) != 0)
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

static const char *text_or(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

double record_method_seconds(const record *run, const char *method) {
    for (int i = 0; i < run->summary.method_count; i++)
        if (strcmp(text_or(run->summary.methods[i].method, ""), method) == 0)
            return run->summary.methods[i].seconds;
    return NAN;
}

phrase record_setting(const record *run, const char *name, const char *otherwise) {
    char *typed = settings_text(&run->settings, name);
    const phrase text = phrase_of("%s", text_or(typed, otherwise));
    free(typed);
    return text;
}

const char *record_name(const record *run) {
    return text_or(run->settings.experiment, text_or(run->settings.data.name, "your data"));
}

const char *record_budget(const record *run) {
    const bool is_named = run->settings.budget != BUDGET_NONE && !run->settings.altered_budget;
    return is_named ? BUDGET_NAMES[run->settings.budget] : "custom";
}

/* By the data's name or, since DATA may be any folder, by how the experiment's name starts. */
static const official_set *official_set_of(const record *run) {
    const char *experiment = text_or(run->settings.experiment, "");
    const char *name = text_or(run->settings.data.name, "");
    for (int i = 0; i < COUNT_OF(OFFICIAL); i++)
        if (strcmp(name, OFFICIAL[i].name) == 0 || strcmp(name, OFFICIAL[i].folder) == 0)
            return &OFFICIAL[i];
    for (int i = 0; i < COUNT_OF(OFFICIAL); i++)
        if (strstr(experiment, phrase_of("%s-", OFFICIAL[i].name).text) == experiment)
            return &OFFICIAL[i];
    return nullptr;
}

const char *record_data_title(const record *run) {
    const official_set *official = official_set_of(run);
    return official ? official->title : text_or(run->settings.data.name, "your data");
}

static double images_of(const record *run) {
    return run->settings.data.training + run->settings.data.validation;
}

bool record_is_sample(const record *run) {
    const official_set *official = official_set_of(run);
    return official && images_of(run) > 0 && images_of(run) < official->images;
}

bool record_is_full(const record *run) {
    return run->finished && strcmp(record_budget(run), "paper") == 0 && !record_is_sample(run);
}

phrase record_label(const record *run) {
    return phrase_of("Ours (%s%s%s)", record_budget(run),
                     record_is_sample(run) ? ", data sample" : "",
                     run->finished ? "" : ", partial");
}

phrase record_data_note(const record *run) {
    const official_set *official = official_set_of(run);
    if (!official || !record_is_sample(run))
        return phrase_of("Data: %s.", record_data_title(run));
    return phrase_of("Data: only a SAMPLE of %s, %s of its %s training images, in %d classes.",
                     official->title, grouped(images_of(run)).text, grouped(official->images).text,
                     run->settings.data.classes);
}

static phrase fitness_note(const record *run) {
    const run_settings *settings = &run->settings;
    const data_facts *data = &settings->data;
    if (data->training == 0)
        return (phrase){""};
    return phrase_of(" A candidate (widths %s) trains for %s on %s images at %dx%d, and is "
                     "scored on %s validation images.",
                     record_setting(run, "WIDTHS", "as in the paper").text,
                     counted(settings->epochs, "epoch").text,
                     grouped(smaller(settings->subset, data->training)).text,
                     smaller(settings->image_size, data->image.height),
                     smaller(settings->image_size, data->image.width),
                     grouped(data->validation).text);
}

phrase record_caption(const record *run) {
    const track *any = &run->past.tracks[0];
    return phrase_of("%sOur run, at the %s budget: %d crows, iterations 0 to %d.%s %s",
                     run->finished ? "" : "PARTIAL: the run is unfinished or its history is cut. ",
                     record_budget(run), any->flock, any->iteration_count - 1,
                     fitness_note(run).text, record_data_note(run).text);
}

phrase record_origin(const record *run) {
    phrase origin = phrase_of("%s", text_or(run->summary.hardware.cpu, "an unknown CPU"));
    if (run->summary.hardware.backend)
        phrase_add(&origin, ", %s back end in %s", run->summary.hardware.backend,
                   text_or(run->summary.hardware.precision, "fp32"));
    phrase_add(&origin, ", crow-nas %s", text_or(run->summary.version, "of unknown version"));
    if (*text_or(run->summary.commit, ""))
        phrase_add(&origin, " at %s", run->summary.commit);
    return origin;
}

phrase share_with_range(measured_share share) {
    phrase text = percent(share.value, 2);
    if (share.range.low < share.range.high)
        phrase_add(&text, " (%.1f to %.1f)", 100 * share.range.low, 100 * share.range.high);
    return text;
}
