#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

#include "base/options.h"
#include "base/sealed.h"
#include "job/evaluate.h"

static const char USAGE[] =
    "JOB\n"
    "Turns a job of the run in the current folder into its result: trains and scores a network,\n"
    "looks genomes up in the table, or calls the user's command. A candidate that fails by its "
    "own\n"
    "fault is a result too. After any other failure nothing is stored, and the same call resumes.";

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
    const cJSON *job = sealed_read(arguments.values[0]);
    must(job && (field(job, "kind") || fail("%s is not a job", arguments.values[0])));
    const file_path stem =
        output ? path_of("%.*s", (int)(extension - output), output) : job_stem(job_key(job));
    if (evaluate_job(&run, job, stem.text))
        return 0;
    notice("%s", failure());
    /* Neighbours on the GPU may be the cause, so `launch` tries again without them. */
    return strstr(failure(), "out of GPU memory") ? EX_TEMPFAIL : EXIT_FAILURE;
}
