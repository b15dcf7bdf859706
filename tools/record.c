#include "base/options.h"
#include "base/sealed.h"
#include "run/folder.h"
#include "settings/layout.h"

static const char USAGE[] =
    "FOLDER\n"
    "Copies a finished experiment's settings, history, trainings and summary into the record,\n"
    "under the experiment's name and without this machine's paths.";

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
    name = name ? name : run.setting.experiment;
    if (!name)
        die_usage("%s is not one of the experiments; name it with --as", folder);
    const file_path target = path_of("%s/%s", into.text, name);
    if (run_is_search(&run))
        must(history_csv_write(path_of("%s/" HISTORY_FILE, target.text).text, &history.moves));
    const char *const files[] = {"trainings.csv", SUMMARY_FILE, nullptr};
    for (const char *const *file = files; *file; file++)
        must(file_copy(*file, path_of("%s/%s", target.text, *file).text));
    settings_drop_paths(&run.setting);
    must(settings_write(path_of("%s/" SETTINGS_FILE, target.text).text, &run.setting));
    return 0;
}
