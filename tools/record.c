#include "base/options.h"
#include "base/sealed.h"
#include "run/folder.h"
#include "settings/layout.h"
#include "settings/setting_table.h"

static const char USAGE[] =
    "FOLDER\n"
    "Copies a finished experiment's settings, history, trainings and summary into the record,\n"
    "under the experiment's name and without this machine's paths.";

static void drop_paths(cJSON *settings) {
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++) {
        const char *path = field_text(settings, entry->name);
        if (entry->change == PLACEMENT || entry->type == TYPE_PATH)
            put(settings, entry->name, nullptr);
        else if (path && entry->type == TYPE_NAME_OR_PATH)
            put_text(settings, entry->name, path_name(path).text);
    }
    cJSON_DeleteItemFromObjectCaseSensitive(field(settings, "data"), "file");
}

int main(int argc, char **argv) {
    const char *record = "results", *name = nullptr;
    const option options[] = {{"into", "DIR", "the record (results)", .text = &record},
                              {"as", "NAME", "for a run that is no experiment", .text = &name},
                              {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1 || !*arguments.values[0])
        die_usage("give a run's folder, as in `make record OUT=runs/mnist-2stage-laptop`");
    const char *folder = arguments.values[0];
    const file_path into = path_absolute(record);

    run_context run;
    must(folder_enter_to_view(folder, &run));
    const search_history history = history_read(&run);
    if (!folder_is_finished(&run, &history))
        die("%s is not a finished run with all its files intact", folder);
    if (!name && !(name = run_text(&run, "experiment")))
        die_usage("%s is not one of the experiments; name it with --as", folder);
    const file_path target = path_of("%s/%s", into.text, name);
    if (run_is_search(&run))
        must(history_write(&history, path_of("%s/" HISTORY_FILE, target.text).text));
    for (const char *const *file = NAMES("trainings.csv", SUMMARY_FILE); *file; file++)
        must(file_copy(*file, path_of("%s/%s", target.text, *file).text));
    drop_paths(run.settings);
    must(sealed_write(path_of("%s/" SETTINGS_FILE, target.text).text, run.settings));
    return 0;
}
