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
#include "job/result.h"
#include "run/folder_json.h"
#include "run/winner.h"
#include "settings/layout.h"

/* The tools of a command that was just killed need a moment to follow it. */
constexpr double CLAIM_SECONDS = 1;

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

bool folder_read_settings(const char *folder, run_settings *stored, bool *begun) {
    const file_path path = path_of("%s/" SETTINGS_FILE, folder),
                    spare = path_of("%s/" SPARE_SETTINGS_FILE, folder);
    *begun = true;
    if (sealed_is_intact(path.text))
        return settings_read(path.text, stored);
    if (sealed_is_intact(spare.text)) {
        if (file_exists(path.text))
            notice("%s is damaged or was edited; going on from its spare copy", path.text);
        return settings_read(spare.text, stored);
    }
    *begun = false;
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
    *run = (run_context){};
    bool begun;
    if (!folder_read_settings(folder, &run->setting, &begun))
        return false;
    if (!begun)
        return fail("%s holds no run", folder);
    run_derive_to_view(run);
    return folder_enter(folder);
}

bool folder_note_start(const run_context *run, int workers) {
    utime(LOCK_FILE, nullptr); /* up to now, the data is known to be sound */
    return settings_write(SPARE_SETTINGS_FILE, &run->setting) &&
           settings_write(SETTINGS_FILE, &run->setting) && workers_write(workers);
}

int folder_workers(void) {
    return workers_read();
}

static int whole_iterations(const run_context *run, const search_history *history) {
    int whole = 0;
    while (whole < history->iterations && sealed_is_intact(path_of(FLOCK_FILE, whole).text))
        whole++;
    const history_row *rows = history->moves.rows;
    for (int i = 0; i < history->moves.count && rows[i].iteration < whole; i++)
        if ((i == 0 || !digest_equal(rows[i - 1].job, rows[i].job)) &&
            !result_is_intact(job_stem(rows[i].job).text, rows[i].job))
            whole = rows[i].iteration;
    const bool limit_rose = history->cut && history->all.trainings < run->setting.trainings;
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
    if (!remove_iterations_from(whole) || !path_remove(FINALISTS_FOLDER) ||
        !path_remove(FINAL_FOLDER))
        return false;
    if (whole < history->iterations) {
        history_free(history);
        *history = history_read(run);
    }
    return true;
}

static run_manifest manifest_now(const run_context *run, const search_history *history) {
    run_manifest manifest = {.ending = settings_ending_key(&run->setting, history->iterations,
                                                           history->all.evaluations)};
    for (int i = 0; i < OUTPUT_COUNT; i++)
        manifest.outputs[i] = file_digest(OUTPUTS[i].name);
    return manifest;
}

bool folder_repair_ending(const run_context *run, const search_history *history) {
    const run_manifest stored = manifest_read(), now = manifest_now(run, history);
    const bool applies = digest_equal(stored.ending, now.ending);
    bool repaired = (applies || path_remove(MANIFEST_FILE)) &&
                    ((applies && sealed_is_intact(WINNER_FILE)) || path_remove(WINNER_FILE));
    for (int i = 0; repaired && i < OUTPUT_COUNT; i++) {
        const bool listed = applies && *stored.outputs[i].text;
        if (listed && digest_equal(stored.outputs[i], now.outputs[i]))
            continue;
        if (listed)
            notice("%s is damaged or missing; making it again", OUTPUTS[i].name);
        repaired = path_remove(OUTPUTS[i].name);
    }
    return repaired;
}

bool folder_write_manifest(const run_context *run, const search_history *history) {
    const run_manifest now = manifest_now(run, history);
    return manifest_write(&now);
}

bool folder_is_finished(const run_context *run, const search_history *history) {
    const run_manifest stored = manifest_read();
    if (!*stored.ending.text)
        return false;
    const run_manifest now = manifest_now(run, history);
    bool holds = digest_equal(stored.ending, now.ending);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        holds = holds && digest_equal(stored.outputs[i], now.outputs[i]);
    return holds;
}
