#include "run/graph.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/file.h"

/* What follows `start` in the word of MAKEFLAGS that starts so, or nullptr. */
static const char *make_flag(const char *start) {
    const char *flags = getenv("MAKEFLAGS");
    const char *found = flags ? strstr(flags, start) : nullptr,
               *variables = flags ? strstr(flags, " -- ") : nullptr;
    return found && (!variables || found < variables) ? found + strlen(start) : nullptr;
}

int graph_jobs_asked(void) {
    const char *number = make_flag(" -j");
    return number ? (int)strtol(number, nullptr, 10) : 0;
}

static void set_text(const char *name, const char *text) {
    setenv(name, text ? text : "", true);
}

static void set_flag(const char *name, bool value) {
    set_text(name, value ? "yes" : "");
}

/* Several goals of one command share its jobs. None of its other flags reach the run. */
static void set_make_flags(int workers) {
    const char *server = make_flag(" --jobserver-auth=");
    file_path shared = {""};
    if (server && workers == graph_jobs_asked())
        shared = path_of(" --jobserver-auth=%.*s", (int)strcspn(server, " "), server);
    const char *verbose = getenv("CROW_SET_V");
    set_text("MAKEFLAGS", path_of("rR%s -j%d%s --no-print-directory",
                                  verbose && *verbose ? "" : "s", workers, shared.text)
                              .text);
    unsetenv("MAKEFILES");
}

static bool set_path(const char *name, const char *path, bool its_folder) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return fail("cannot find %s: %s", path, strerror(errno));
    set_text(name, its_folder ? dirname(resolved) : resolved);
    return true;
}

static bool has_tool(const char *name) {
    return file_exists(path_of("%s/%s", getenv("CROW_BIN"), name).text);
}

bool graph_prepare(const run_context *run, const char *root, int workers) {
    if (!set_path("CROW_BIN", "/proc/self/exe", true) || !set_path("CROW_ROOT", root, false) ||
        !set_path("CROW_FOLDER", ".", false))
        return false;
    set_make_flags(workers);
    for (const char *const *name = NAMES("LAUNCHER", "BACKEND", "GPUS", "SLURM_FLAGS"); *name;
         name++)
        set_text(path_of("CROW_%s", *name).text, run_text(run, *name));
    set_text("CROW_GPU_SLOTS", path_of("%d", run_integer(run, "GPU_SLOTS")).text);
    set_text("CROW_EXPERIMENT", run_text(run, "experiment"));
    set_flag("CROW_LAUNCHES",
             !run_has(run, "TABLE") && (field_is(run->settings, "LAUNCHER", "slurm") ||
                                        field_is(run->settings, "BACKEND", "cuda")));
    set_flag("CROW_MODEL", run_makes_model(run));
    set_flag("CROW_ONNX", run_makes_model(run) && has_tool("export"));
    set_flag("CROW_FRONT", run_is_search(run) && run->searches[0].pareto);
    set_flag("CROW_SEARCHES", run_is_search(run));
    return true;
}

/* `folder` is the round's, and `lone` says that it has a single training. */
static bool make(display *screen, const char *rules, const char *folder, bool lone) {
    const char *root = getenv("CROW_ROOT");
    set_text("CROW_ROUND", folder);
    set_text("CROW_THREADS", path_of("%d", run_threads(screen->run->settings, lone)).text);
    const file_path first = path_of("%s/stages/run/%s", root, rules),
                    jobs = path_of("%s/stages/run/jobs.mk", root);
    const bool made = child_run(NAMES("make", "-f", first.text, folder ? "-f" : nullptr, jobs.text),
                                &(child_setup){0}, display_tick, screen);
    display_clear_bar(screen);
    return made;
}

bool graph_make_iteration(display *screen, int iteration) {
    return make(screen, "iteration.mk", path_of(ITERATION_FOLDER, iteration).text, false);
}

bool graph_make_contest(display *screen) {
    return !run_trains(screen->run) || make(screen, "finalists.mk", CONTEST_FOLDER, false);
}

bool graph_make_ending(display *screen) {
    if (run_makes_model(screen->run) && !has_tool("export"))
        notice("model.onnx is left out: the tools were built without protobuf-c");
    return make(screen, "results.mk", FINAL_FOLDER, true);
}

bool graph_make_figures(display *screen) {
    return make(screen, "figures.mk", nullptr, false);
}
