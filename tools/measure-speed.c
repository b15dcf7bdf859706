#include "base/clock.h"
#include "base/error.h"
#include "base/options.h"
#include "budget/speed.h"

static const char USAGE[] =
    "GENOME...\n"
    "Trains each network for a few steps, as the run in the current folder would, and writes how\n"
    "long a job takes to start and how long each kind of work takes. TIME is divided by that.";

int main(int argc, char **argv) {
    const double started = clock_seconds();
    speed_job job = {.seconds = 1};
    const char *output = "-";
    const option options[] = {
        {"lone", nullptr, "train as the model does, and not as candidates do", .flag = &job.lone},
        {"seconds", "N", "to spend on all of the networks (1)", .number = &job.seconds},
        {"output", "FILE", "for the result (standard output)", .text = &output},
        {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count < 1)
        die_usage("give a genome; see --help");
    job.genomes = (const char *const *)arguments.values;
    job.count = arguments.count;

    run_context run;
    speed_result result;
    must(run_open(&run) && (run_trains(&run) || fail("this run trains nothing")));
    must(speed_measure(&run, &job, started, &result) && speed_result_write_json(output, &result));
    return 0;
}
