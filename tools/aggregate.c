#include "base/error.h"
#include "base/options.h"
#include "run/iteration.h"

static const char USAGE[] = "N\n"
                            "Takes the results of an iteration into the crows' memories, in the "
                            "run in the current folder.\n"
                            "Writes iterations/N/record.json, which has its rows of the history, "
                            "and iterations/N/state.json.";

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    int iteration;
    if (arguments.count != 1 || !parse_integer(arguments.values[0], &iteration) || iteration < 0)
        die_usage("give the number of an iteration; see --help");
    run_context run;
    must(run_open_search(&run) && iteration_aggregate(&run, iteration));
    return 0;
}
