#include "job/evaluate.h"

#include "base/clock.h"

static bool look_up(const run_context *run, const char *genome_name, job_outcome *outcome) {
    genome genes;
    if (!genome_parse(&run->space, genome_name, &genes))
        return false;
    outcome->accuracy = table_accuracy(&run->table, &genes);
    return true;
}

bool evaluate_job(const run_context *run, const job_spec *job, const char *stem) {
    if (job->kind == JOB_TRAINING)
        return evaluate_training(run, job, stem);
    job_result result = result_begin(job->key, job->genome_count);
    const bool table = job->kind == JOB_TABLE;
    const double started = clock_seconds();
    bool done = true;
    for (int i = 0; done && i < job->genome_count; i++)
        done = (table ? look_up : evaluate_command)(run, job->genomes[i].text, &result.outcomes[i]);
    result.cost.seconds = table ? 0 : clock_seconds() - started;
    done = done && result_write(stem, &result);
    result_free(&result);
    return done;
}
