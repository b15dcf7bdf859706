#include "run/command_line.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "settings/given.h"
#include "settings/setting_table.h"

static file_path experiment_file(const command_line *command, const char *name) {
    return path_of("%s/stages/experiments/%s.ini", command->root, name);
}

static bool take_typed(run_settings *given, operands arguments) {
    for (int i = 1; i < arguments.count; i++)
        if (!settings_assign(given, arguments.values[i]))
            return false;
    return settings_take_typed(given);
}

static bool take_goal(command_line *command, const char *goal, operands arguments) {
    run_request *request = &command->request;
    if (goal_named(goal, &request->goal) || strcmp(goal, "quickstart") == 0)
        return true;
    if (!file_exists(experiment_file(command, goal).text))
        return fail("there is no goal or experiment '%s'; see --help", goal);
    request->experiment = goal;
    run_settings typed = settings_empty();
    const bool valid = take_typed(&typed, arguments);
    request->presets.budget = typed.budget ? typed.budget : BUDGET_PAPER;
    settings_free(&typed);
    return valid;
}

static bool take_presets(command_line *command, const char *goal) {
    run_settings *presets = &command->request.presets;
    const char *budget = BUDGET_NAMES[presets->budget];
    if (strcmp(goal, "quickstart") == 0)
        return settings_take_preset(
            presets, path_of("%s/stages/quickstart.ini", command->root).text, nullptr);
    return !command->request.experiment ||
           (settings_take_preset(presets, path_of("%s/stages/budgets.ini", command->root).text,
                                 budget) &&
            settings_take_preset(presets, experiment_file(command, goal).text, budget));
}

static bool lay_typed_over_presets(command_line *command, operands arguments) {
    run_settings *given = &command->request.given;
    const run_settings *presets = &command->request.presets;
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        setting_copy(given, presets, entry);
    if (!take_typed(given, arguments))
        return false;
    if (command->request.experiment)
        given->budget = presets->budget;
    if (command->before) {
        settings_replace_text(&given->out, presets->out);
        settings_replace_text(&given->data_source, presets->data_source);
        settings_replace_text(&given->from, presets->from);
    }
    return true;
}

static file_path folder_in_runs(const run_settings *given, const char *name, const char *detail) {
    return path_of("%s/%s%s%s", given->runs ? given->runs : "runs", path_name(name).text,
                   detail ? "-" : "", detail ? detail : "");
}

static file_path default_folder(const run_request *request, const char *goal) {
    const run_settings *given = &request->given;
    if (request->experiment || strcmp(goal, "quickstart") == 0)
        return folder_in_runs(given, goal, BUDGET_NAMES[given->budget]);
    const char *source = given->data_source ? given->data_source : given->table;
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

bool command_line_read(command_line *command, operands arguments) {
    const char *goal = arguments.values[0];
    run_request *request = &command->request;
    request->presets = settings_empty();
    request->given = settings_empty();
    if (!take_goal(command, goal, arguments) || !take_presets(command, goal) ||
        !lay_typed_over_presets(command, arguments))
        return false;
    command->folder =
        shortened(request->given.out ? request->given.out : default_folder(request, goal).text);
    return true;
}

bool command_line_run_prerequisite(command_line *command, bool begun) {
    run_request *request = &command->request;
    const char *name = request->given.from, *budget = BUDGET_NAMES[request->given.budget];
    if (!request->experiment || !name || !file_exists(experiment_file(command, name).text))
        return true;
    if (begun) {
        settings_replace_text(&request->given.from, nullptr);
        return true;
    }
    notice("%s starts from %s, so that comes first", request->experiment, name);
    const file_path conduct = path_of_tool("conduct"), same_budget = path_of("BUDGET=%s", budget);
    const char *commit = request->commit ? request->commit : "";
    const char *const call[] = {conduct.text,  "--before",       "--root",
                                command->root, "--commit",       commit,
                                name,          same_budget.text, nullptr};
    if (!child_run(call, &(child_setup){0}, nullptr, nullptr))
        return fail("%s did not finish", name);
    settings_replace_text(&request->given.from, folder_in_runs(&request->given, name, budget).text);
    return true;
}
