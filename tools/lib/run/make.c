#include "run/make.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "base/memory.h"
#include "run/outputs.h"
#include "settings/layout.h"

/* What follows `start` in the word of MAKEFLAGS that starts so, or nullptr. */
static const char *make_flag(const char *start) {
    const char *flags = getenv("MAKEFLAGS");
    const char *found = flags ? strstr(flags, start) : nullptr,
               *variables = flags ? strstr(flags, " -- ") : nullptr;
    return found && (!variables || found < variables) ? found + strlen(start) : nullptr;
}

int make_jobs_asked(void) {
    const char *number = make_flag(" -j");
    return number ? (int)strtol(number, nullptr, 10) : 0;
}

static void set_text(const char *name, const char *text) {
    setenv(name, text ? text : "", true);
}

static void set_number(const char *name, int number) {
    set_text(name, path_of("%d", number).text);
}

static void set_flag(const char *name, bool value) {
    set_text(name, value ? "yes" : "");
}

static bool is_verbose(void) {
    const char *value = getenv("CROW_SET_V");
    return value && *value;
}

/* Several goals of one command share its jobs. None of its other flags reach the run. */
static void set_make_flags(int workers) {
    const char *server = make_flag(" --jobserver-auth=");
    file_path shared = {""};
    if (server && workers == make_jobs_asked())
        shared = path_of(" --jobserver-auth=%.*s", (int)strcspn(server, " "), server);
    set_text("MAKEFLAGS", path_of("rR%s -j%d%s --no-print-directory", is_verbose() ? "" : "s",
                                  workers, shared.text)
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

static void set_outputs(const run_context *run) {
    file_path all = {}, details = {};
    for (const run_output *file = OUTPUTS; file < OUTPUTS + OUTPUT_COUNT; file++) {
        if (!file->belongs_to(run))
            continue;
        if (!file_exists(path_of_tool(file->tool).text)) {
            notice("%s is left out: `%s` was not built; docs/installing.md says what it needs",
                   file->name, file->tool);
            continue;
        }
        all = path_of("%s %s", all.text, file->name);
        if (strcmp(file->tool, "summarize") == 0 && strcmp(file->name, SUMMARY_FILE) != 0)
            details = path_of("%s %s", details.text, file->name);
    }
    set_text("CROW_OUTPUTS", all.text);
    set_text("CROW_DETAILS", details.text);
}

bool make_prepare(const run_context *run, const char *root, int workers) {
    if (!set_path("CROW_BIN", "/proc/self/exe", true) || !set_path("CROW_ROOT", root, false) ||
        !set_path("CROW_FOLDER", ".", false))
        return false;
    set_make_flags(workers);
    for (const char *const *name = NAMES("LAUNCHER", "METHOD", "GPUS", "SLURM_FLAGS"); *name;
         name++) {
        char *text = settings_text(&run->setting, *name);
        set_text(path_of("CROW_%s", *name).text, text);
        free(text);
    }
    const run_settings *setting = &run->setting;
    set_number("CROW_GPU_SLOTS", setting->gpu_slots);
    set_text("CROW_EXPERIMENT", setting->experiment);
    set_flag("CROW_LAUNCHES", !setting->table && (setting->launcher == LAUNCHER_SLURM ||
                                                  setting->backend == BACKEND_CUDA));
    set_flag("CROW_TRAINS", run_trains(run));
    set_number("CROW_THREADS", run_thread_count(run, false));
    set_number("CROW_LONE_THREADS", run_thread_count(run, true));
    set_outputs(run);
    return true;
}

static bool matches(const char *line, const char *pattern) {
    return fnmatch(pattern, line, 0) == 0;
}

/* "[rule: target] Error 1" follows a tool's own message, "Waiting for unfinished jobs...." follows
 * that, and a list of jobs is called missing when what it is made from fails. */
static bool says_nothing_new(const char *line) {
    return !*line || matches(line, "make*\\[*] * [0-9]*") || matches(line, "make*....") ||
           strstr(line, "/jobs.mk: ");
}

/* Only Make can say that a tool died of a signal, as in "[rule: target] Killed". */
static void pass_on_complaints(char *complaints) {
    for (char *line; (line = strsep(&complaints, "\n"));) {
        if (says_nothing_new(line))
            continue;
        if (matches(line, "make*\\[*: *] *")) {
            char *cause = strrchr(line, ']');
            *cause++ = '\0';
            notice("cannot make%s:%s%s", strrchr(line, ' '), cause,
                   strstr(cause, strsignal(SIGKILL)) ? "; if memory ran out, go on with a lower -j"
                                                     : "");
        } else {
            fprintf(stderr, "%s\n", line);
        }
    }
}

static file_path rules_file(const char *name) {
    return path_of("%s/stages/run/%s", getenv("CROW_ROOT"), name);
}

/* `more_rules` may be nullptr. */
static bool make(display *screen, const char *rules, const char *more_rules) {
    const int next = screen->history->iterations;
    set_number("CROW_ITERATION", next);
    set_text("CROW_PREVIOUS", next ? path_of("%d", next - 1).text : "");
    /* The recipes turn their errors to Make's output, so those show at once. */
    const child_setup setup = {.output = STDERR_FILENO, .errors = capture_open()};
    const bool made =
        child_run(NAMES("make", "-f", rules_file("jobs.mk").text, "-f", rules_file(rules).text,
                        more_rules ? "-f" : nullptr, rules_file(more_rules ? more_rules : "").text),
                  &setup, display_tick, screen);
    display_clear_bar(screen);
    char *complaints = capture_close(setup.errors, nullptr);
    if (is_verbose())
        fputs(complaints, stderr);
    else
        pass_on_complaints(complaints);
    free(complaints);
    return made;
}

bool make_iteration(display *screen) {
    return make(screen, "iteration.mk", nullptr);
}

bool make_outputs(display *screen) {
    return make(screen, "finalists.mk", "model.mk");
}

bool make_figures(display *screen) {
    return make(screen, "figures.mk", nullptr);
}
