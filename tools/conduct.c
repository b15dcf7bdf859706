#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "run/closing_lines.h"
#include "run/command_line.h"
#include "run/folder.h"
#include "run/make.h"
#include "run/placement.h"
#include "run/resolve.h"
#include "run/stopping.h"
#include "settings/layout.h"

static const char USAGE[] =
    "GOAL [NAME=value]...\n"
    "Begins or resumes a run: resolves its settings, removes what is damaged, and has Make build\n"
    "each round. GOAL is search, train, trainings, quickstart, or an experiment's name. The\n"
    "settings here give way to those typed on Make's command line; `make help` lists them.";

/* Rewriting the history may take a tenth of the time, which only a table's search can reach. */
static void keep_history_current(const search_history *history, bool last) {
    static double next_due;
    const double started = clock_seconds();
    if (!last && started < next_due)
        return;
    must(history_csv_write(HISTORY_FILE, &history->moves));
    next_due = started + 10 * (clock_seconds() - started);
}

[[noreturn]] static void give_up(const search_history *history) {
    /* Nothing here is worth keeping, and the cause may be mended before the next try. */
    must(path_remove("jobs"));
    die("all %d candidates failed; the first because %s", history->failures,
        history_network(history, 0)->outcome.failure);
}

static bool search(const run_context *run, search_history *history, display *screen) {
    stop_cause reason;
    while (!(reason = stop_reason(run, history))) {
        if (!make_iteration(screen))
            return false;
        must(history_extend(history, run));
        keep_history_current(history, false);
        display_iteration(screen);
    }
    keep_history_current(history, true);
    if (reason == STOP_FAILED)
        give_up(history);
    if (stop_explanation(reason))
        notice("%s", stop_explanation(reason));
    return true;
}

/* Results of two versions of the trainer's mathematics never meet in one ranking. */
static int show_other_version(const run_context *run, const char *folder) {
    must(folder_enter(folder));
    const search_history history = history_read(run);
    if (!folder_is_finished(run, &history))
        die("%s was begun by crow-nas %s, which trains differently; go on with that release, or "
            "choose another OUT",
            folder, run->setting.version);
    must(closing_lines_print(folder));
    return 0;
}

/* Claims the folder if a run has begun there, and then gives its settings. */
static bool claim_if_begun(const char *folder, run_settings *stored) {
    bool begun;
    must(folder_read_settings(folder, stored, &begun));
    must(!begun || folder_claim(folder));
    return begun;
}

/* A new run's folder is made only once its settings have passed every check. */
static void claim_new(const char *folder) {
    run_settings stored;
    bool begun;
    must(folder_claim(folder) && folder_read_settings(folder, &stored, &begun));
    if (begun)
        die("another make has just begun a run in %s; choose another OUT", folder);
}

/* An experiment that runs for the sake of another leaves the advice to that one. */
static void advise_on_interrupt(const command_line *asked, const char *command) {
    child_on_interrupt(asked->before
                           ? ""
                           : text_format("\nstopped; to go on, run the same command again%s%s\n",
                                         command ? ", or: " : "", command ? command : ""));
}

static int conduct(const run_context *run, const command_line *asked, int workers) {
    const char *folder = asked->folder.text;
    char *command = display_resume_command(&run->setting, folder);
    advise_on_interrupt(asked, command);
    must(make_prepare(run, asked->root, workers));
    must(folder_enter(folder));
    search_history history;
    must(folder_note_start(run, workers) && folder_repair_search(run, &history) &&
         folder_repair_ending(run, &history));

    display screen = {run, &history, workers, .started = asked->request.started};
    display_opening(&screen);
    if ((run_is_search(run) && !search(run, &history, &screen)) || !make_outputs(&screen))
        die("stopped; nothing finished is lost. To go on: %s", command);
    must(folder_write_manifest(run, &history));
    if (run->setting.experiment && !make_figures(&screen))
        die("the run is finished, but its figures are not");
    must(closing_lines_print(folder));
    return 0;
}

int main(int argc, char **argv) {
    command_line asked = {.root = ".",
                          .request = {.jobs = make_jobs_asked(), .started = clock_seconds()}};
    int parent = 0;
    const option options[] = {
        {"parent", "PID", "end when this process, the parent, does", .integer = &parent},
        {"root", "DIR", "the folder that holds stages/ (.)", .text = &asked.root},
        {"commit", "NAME", "of the sources, for the summary", .text = &asked.request.commit},
        {"before", nullptr, "for another experiment, whose OUT and DATA don't apply",
         .flag = &asked.before},
        {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count < 1)
        die_usage("name a goal; see --help");
    if (!command_line_read(&asked, arguments))
        die_usage("%s", failure());
    /* A run that outlived its make would hold the folder against the next one. */
    if (parent && !child_bind_to(parent))
        die("the make that began this run has ended");
    advise_on_interrupt(&asked, nullptr);

    run_settings stored;
    const bool begun = claim_if_begun(asked.folder.text, &stored);
    must(command_line_run_prerequisite(&asked, begun));
    run_context run;
    must(resolve_settings(&run, &asked.request, begun ? &stored : nullptr));
    if (run_trains(&run) && run.setting.mathematics != MATHEMATICS_VERSION)
        return show_other_version(&run, asked.folder.text);
    if (!begun)
        claim_new(asked.folder.text);
    const int workers = placement_workers(&run, asked.request.jobs);
    if (workers < asked.request.jobs)
        notice("memory holds only %d trainings at a time", workers);
    return conduct(&run, &asked, workers);
}
