#include "base/error.h"
#include "base/options.h"
#include "run/iteration.h"

static const char USAGE[] =
    "N\n"
    "Takes the results of iteration N into the crows' memories, in the run in the current folder.\n"
    "Writes iterations/N/record.json, with its rows of the history, and iterations/N/state.json.";

int main(int argc, char **argv) {
    const int iteration = options_parse_index(argc, argv, USAGE);
    run_context run;
    must(run_open_search(&run) && iteration_aggregate(&run, iteration));
    return 0;
}
