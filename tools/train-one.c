#include <string.h>

#include "base/options.h"
#include "job/evaluate.h"

static const char USAGE[] =
    "JOB\n"
    "Turns a job of the run in the current folder into its result: trains and scores a network,\n"
    "looks genomes up in the table, or calls the user's command. A candidate that fails by\n"
    "its own fault is a result too. After any other failure nothing is stored, and the same call\n"
    "resumes.";

int main(int argc, char **argv) {
    const char *output = nullptr;
    const option options[] = {
        {"output", "FILE", "the result, named *.result (jobs/KEY.result)", .text = &output}, {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    const char *extension = output ? strrchr(output, '.') : nullptr;
    if (arguments.count != 1 || (output && (!extension || strcmp(extension, ".result") != 0)))
        die_usage("give one job, and perhaps -o NAME.result; see --help");

    run_context run;
    must(run_open(&run));
    job_spec job;
    must(job_read(arguments.values[0], &job));
    const file_path stem =
        output ? path_of("%.*s", (int)(extension - output), output) : job_stem(job.key);
    must(evaluate_job(&run, &job, stem.text));
    job_free(&job);
    return 0;
}
