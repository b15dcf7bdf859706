#include "base/error.h"
#include "base/options.h"
#include "run/iteration.h"

static const char USAGE[] =
    "N\n"
    "Moves the flock of the run in the current folder by one iteration. Writes each move to\n"
    "iterations/N/flock.json, a job for each network without a result, and their list to "
    "iterations/N/jobs.mk.";

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    int iteration;
    if (arguments.count != 1 || !parse_integer(arguments.values[0], &iteration) || iteration < 0)
        die_usage("give the number of an iteration; see --help");
    run_context run;
    must(run_open_search(&run) && iteration_follow(&run, iteration));
    return 0;
}
