#include "run/order.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "settings/settings.h"

static file_path experiment_file(const run_order *order, const char *name) {
    return path_of("%s/stages/experiments/%s.ini", order->root, name);
}

static bool take_command_line(const run_order *order, operands arguments, cJSON *typed) {
    for (int i = 1; i < arguments.count; i++)
        if (!settings_assign(typed, arguments.values[i]))
            return false;
    if (!settings_take_typed(typed))
        return false;
    if (order->before)
        for (const char *const *name = NAMES("OUT", "DATA", "FROM"); *name; name++)
            cJSON_DeleteItemFromObjectCaseSensitive(typed, *name);
    return true;
}

static bool take_presets(run_order *order, const char *goal, cJSON *typed) {
    const bool own_goal = !strcmp(goal, "train") || !strcmp(goal, "trainings");
    order->request.goal = own_goal ? goal : "search";
    if (own_goal || strcmp(goal, "search") == 0)
        return true;
    if (strcmp(goal, "quickstart") == 0)
        return settings_take_preset(order->given,
                                    path_of("%s/stages/quickstart.ini", order->root).text, nullptr);
    if (!file_exists(experiment_file(order, goal).text))
        return fail("there is no goal or experiment '%s'; see --help", goal);
    order->request.experiment = goal;
    settle_text(typed, "BUDGET", "paper");
    const char *budget = field_text(typed, "BUDGET");
    return settings_take_preset(order->given, path_of("%s/stages/budgets.ini", order->root).text,
                                budget) &&
           settings_take_preset(order->given, experiment_file(order, goal).text, budget);
}

static file_path folder_in_runs(const cJSON *given, const char *name, const char *detail) {
    const char *runs = field_is_set(given, "RUNS") ? field_text(given, "RUNS") : "runs";
    return path_of("%s/%s%s%s", runs, path_name(name).text, detail ? "-" : "",
                   detail ? detail : "");
}

static file_path default_folder(const run_order *order, const char *goal) {
    const cJSON *given = order->given;
    if (order->request.experiment || strcmp(goal, "quickstart") == 0)
        return folder_in_runs(given, goal, field_text(given, "BUDGET"));
    const char *source =
        field_is_set(given, "DATA") ? field_text(given, "DATA") : field_text(given, "TABLE");
    return source ? folder_in_runs(given, source, goal) : folder_in_runs(given, goal, nullptr);
}

/* As the user typed it, where it lies below the current folder. */
static file_path shortened(const char *path) {
    char here[PATH_MAX];
    const size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    const bool below = length && strncmp(path, here, length) == 0 && path[length] == '/' &&
                       path[length + 1] != '/';
    return path_of("%s", below ? path + length + 1 : path);
}

/* Whether a typed setting asks for another amount of work than the experiment's own. */
static bool alters_budget(const cJSON *typed, const cJSON *presets) {
    for (const char *const *name =
             NAMES("FLOCK", "ITERATIONS", "TRAININGS", "TIME", "WIDTHS", "DENSE", "MAX_PARAMETERS",
                   "MAX_FLOPS", "EPOCHS", "SUBSET", "IMAGE_SIZE", "FINAL_EPOCHS");
         *name; name++)
        if (strcmp(typed->string, *name) == 0)
            return !cJSON_Compare(typed, field(presets, *name), true);
    return false;
}

bool order_read(run_order *order, operands arguments) {
    const char *goal = arguments.values[0];
    cJSON *typed = cJSON_CreateObject();
    order->given = cJSON_CreateObject();
    const bool valid =
        take_command_line(order, arguments, typed) && take_presets(order, goal, typed);
    for (const cJSON *value = typed->child; value; value = value->next) {
        order->request.altered |= order->request.experiment && alters_budget(value, order->given);
        put_copy(order->given, value->string, value);
    }
    cJSON_Delete(typed);
    order->folder = shortened(field_is_set(order->given, "OUT") ? field_text(order->given, "OUT")
                                                                : default_folder(order, goal).text);
    return valid;
}

bool order_run_prerequisite(run_order *order, const cJSON *stored) {
    const char *name = field_text(order->given, "FROM"), *commit = order->request.commit;
    if (!order->request.experiment || !name || !file_exists(experiment_file(order, name).text))
        return true;
    if (stored) {
        put(order->given, "FROM", nullptr);
        return true;
    }
    notice("%s starts from %s, so that comes first", order->request.experiment, name);
    const file_path budget = path_of("BUDGET=%s", field_text(order->given, "BUDGET"));
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self) ||
        !child_run(NAMES(self, "--before", "--root", order->root, "--commit", commit ? commit : "",
                         name, budget.text),
                   &(child_setup){0}, nullptr, nullptr))
        return fail("%s did not finish", name);
    put_text(order->given, "FROM",
             folder_in_runs(order->given, name, field_text(order->given, "BUDGET")).text);
    return true;
}
