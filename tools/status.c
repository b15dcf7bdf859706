#include "base/options.h"
#include "run/display.h"
#include "run/folder.h"

static const char USAGE[] =
    "FOLDER\n"
    "Says how far a run is, its best network, its failures and the time left.";

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    if (arguments.count != 1 || !*arguments.values[0])
        die_usage("give a run's folder, as in `make status OUT=runs/quickstart`");
    const file_path folder = path_expanded(arguments.values[0]);
    run_context run;
    must(folder_enter_to_view(folder.text, &run) && display_status(&run, folder.text));
    return 0;
}
