#include "run/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/sealed.h"
#include "job/job.h"
#include "run/outputs.h"

#define WORKERS_FILE "iterations/workers.json"

/* The tools of a command that was just killed need a moment to follow it. */
static const double CLAIM_SECONDS = 1;

bool folder_claim(const char *folder) {
    if (lock_take(path_of("%s/" LOCK_FILE, folder).text, CLAIM_SECONDS) >= 0)
        return true;
    return failure_cause() == FAILURE_BUSY &&
           fail("another make is already running in %s; wait for it, or choose another OUT",
                folder);
}

static bool is_free(const char *folder, const char *name) {
    return !file_exists(path_of("%s/%s", folder, name).text) ||
           fail("%s holds a %s, but no intact run to go on with; choose another OUT", folder, name);
}

bool folder_read_settings(const char *folder, cJSON **stored) {
    const file_path path = path_of("%s/" SETTINGS_FILE, folder);
    if ((*stored = sealed_read(path.text)))
        return true;
    if (sealed_is_intact(path.text))
        return false;
    if ((*stored = sealed_read(path_of("%s/" SPARE_SETTINGS_FILE, folder).text))) {
        if (file_exists(path.text))
            notice("%s is damaged or was edited; going on from its spare copy", path.text);
        return true;
    }
    bool free_to_use = is_free(folder, SETTINGS_FILE) && is_free(folder, HISTORY_FILE) &&
                       is_free(folder, "jobs") && is_free(folder, "iterations/0");
    for (int i = 0; i < OUTPUT_COUNT; i++)
        free_to_use = free_to_use && is_free(folder, OUTPUTS[i].name);
    return free_to_use;
}

bool folder_enter(const char *folder) {
    return chdir(folder) == 0 || fail("cannot enter %s: %s", folder, strerror(errno));
}

bool folder_enter_to_view(const char *folder, run_context *run) {
    cJSON *settings;
    if (!folder_read_settings(folder, &settings))
        return false;
    if (!settings)
        return fail("%s holds no run", folder);
    run_to_view(run, settings);
    return folder_enter(folder);
}

/* An unchanged file keeps its time stamp, for the sake of whatever is drawn from it. */
static bool write_if_changed(const char *path, const cJSON *object) {
    cJSON *old = sealed_read(path);
    const bool same = cJSON_Compare(old, object, true);
    cJSON_Delete(old);
    return same || sealed_write(path, object);
}

bool folder_write_settings(const run_context *run) {
    cJSON *settings = cJSON_Duplicate(run->settings, true);
    put(settings, "OUT", nullptr); /* the folder may move */
    put(settings, "RUNS", nullptr);
    const bool written = write_if_changed(SPARE_SETTINGS_FILE, settings) &&
                         write_if_changed(SETTINGS_FILE, settings);
    cJSON_Delete(settings);
    return written;
}

bool folder_note_start(int workers) {
    utime(LOCK_FILE, nullptr); /* up to now, the data is known to be sound */
    cJSON *note = cJSON_CreateObject();
    put_number(note, "workers", workers);
    const bool written = write_if_changed(WORKERS_FILE, note);
    cJSON_Delete(note);
    return written;
}

int folder_workers(void) {
    cJSON *note = sealed_read(WORKERS_FILE);
    const int workers = field_integer(note, "workers");
    cJSON_Delete(note);
    return workers ? workers : 1;
}

static bool has_result(const cJSON *row) {
    const digest key = key_from_text(field_text(row, "job"));
    return result_is_intact(job_stem(key).text, key);
}

static int whole_iterations(const run_context *run, const search_history *history) {
    int whole = 0;
    while (whole < history->iterations && sealed_is_intact(path_of(FLOCK_FILE, whole).text))
        whole++;
    const cJSON *previous = nullptr;
    for (const cJSON *row = history->rows->child; row; previous = row, row = row->next)
        if (field_integer(row, "iteration") < whole &&
            !field_is(previous, "job", field_text(row, "job")) && !has_result(row))
            whole = field_integer(row, "iteration");
    const bool limit_rose = history->cut && history->all.trainings < run_number(run, "TRAININGS");
    whole -= limit_rose && whole == history->iterations;
    while (whole && !sealed_is_intact(path_of(STATE_FILE, whole - 1).text))
        whole--;
    return whole;
}

static bool remove_iterations_from(int first) {
    DIR *folder = opendir("iterations");
    bool removed = true;
    int iteration;
    for (const struct dirent *entry; removed && folder && (entry = readdir(folder));)
        if (parse_integer(entry->d_name, &iteration) && iteration >= first)
            removed = path_remove(path_of(ITERATION_FOLDER, iteration).text);
    if (folder)
        closedir(folder);
    return removed;
}

bool folder_repair_search(const run_context *run, search_history *history) {
    remove_leftovers("./");
    remove_leftovers("iterations/");
    remove_leftovers("jobs/");
    *history = history_read(run);
    const int whole = whole_iterations(run, history);
    if ((file_exists(path_of(STATE_FILE, whole).text) || whole + 1 < history->iterations) &&
        !(history->cut && whole == history->iterations - 1))
        notice("a file is damaged or missing; making the iterations from %d on again", whole);
    if (!remove_iterations_from(whole) || !path_remove(CONTEST_FOLDER) ||
        !path_remove(FINAL_FOLDER))
        return false;
    if (whole < history->iterations) {
        history_free(history);
        *history = history_read(run);
    }
    return true;
}

/* Of all that can differ between two endings of one run. */
static digest ending_key(const run_context *run, const search_history *history) {
    cJSON *facts = cJSON_CreateObject();
    put_fields(facts, run->settings, NAMES("ITERATIONS", "TRAININGS", "TIME", "list"));
    put_number(facts, "iterations", history->iterations);
    put_number(facts, "evaluations", history->all.evaluations);
    const digest key = job_key(facts);
    cJSON_Delete(facts);
    return key;
}

/* nullptr unless it is for this history. */
static cJSON *read_manifest(const run_context *run, const search_history *history) {
    cJSON *manifest = sealed_read(MANIFEST_FILE);
    if (field_is(manifest, "ending", ending_key(run, history).text))
        return manifest;
    cJSON_Delete(manifest);
    return nullptr;
}

bool folder_repair_ending(const run_context *run, const search_history *history) {
    cJSON *manifest = read_manifest(run, history);
    bool repaired = manifest || path_remove(MANIFEST_FILE);
    for (int i = 0; repaired && i < OUTPUT_COUNT; i++) {
        const char *name = OUTPUTS[i].name;
        if (field_is(manifest, name, file_digest(name).text))
            continue;
        if (field(manifest, name))
            notice("%s is damaged or missing; making it again", name);
        repaired = path_remove(name);
    }
    cJSON_Delete(manifest);
    return repaired;
}

static cJSON *manifest_now(const run_context *run, const search_history *history) {
    cJSON *manifest = cJSON_CreateObject();
    put_text(manifest, "ending", ending_key(run, history).text);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (file_exists(OUTPUTS[i].name))
            put_text(manifest, OUTPUTS[i].name, file_digest(OUTPUTS[i].name).text);
    return manifest;
}

bool folder_write_manifest(const run_context *run, const search_history *history) {
    cJSON *manifest = manifest_now(run, history);
    const bool written = write_if_changed(MANIFEST_FILE, manifest);
    cJSON_Delete(manifest);
    return written;
}

bool folder_is_finished(const run_context *run, const search_history *history) {
    cJSON *stored = sealed_read(MANIFEST_FILE), *now = manifest_now(run, history);
    const bool same = cJSON_Compare(stored, now, true);
    cJSON_Delete(stored);
    cJSON_Delete(now);
    return same;
}
