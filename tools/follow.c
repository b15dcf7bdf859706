#include "base/error.h"
#include "base/options.h"
#include "run/iteration.h"

static const char USAGE[] =
    "N\n"
    "Moves the flock of the run in the current folder by one iteration. Writes each move to\n"
    "iterations/N/flock.json, a job for each network without a result, and the list of those\n"
    "results to iterations/N/jobs.mk.";

int main(int argc, char **argv) {
    const int iteration = options_parse_index(argc, argv, USAGE);
    run_context run;
    must(run_open_search(&run) && iteration_follow(&run, iteration));
    return 0;
}
