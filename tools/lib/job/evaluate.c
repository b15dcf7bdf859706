#include "job/evaluate.h"

#include "base/clock.h"
#include "base/sealed.h"

cJSON *result_begin(digest key) {
    cJSON *result = cJSON_CreateObject();
    put_text(result, "key", key.text);
    put_number(result, "seconds", 0);
    put(result, "outcomes", cJSON_CreateArray());
    return result;
}

static bool look_up(const run_context *run, const char *text, cJSON *outcome) {
    genome genes;
    if (!genome_parse(&run->space, text, &genes))
        return false;
    put_number(outcome, "accuracy", table_accuracy(&run->table, &genes));
    return true;
}

bool evaluate_job(const run_context *run, const cJSON *job, const char *stem) {
    if (field_is(job, "kind", "training"))
        return evaluate_training(run, job, stem);
    cJSON *result = result_begin(job_key(job));
    const bool table = field_is(job, "kind", "table");
    const double started = clock_seconds();
    bool done = true;
    for (const cJSON *text = field(job, "genomes")->child; done && text; text = text->next)
        done = (table ? look_up : evaluate_command)(run, text->valuestring,
                                                    append_object(field(result, "outcomes")));
    put_number(result, "seconds", table ? 0 : clock_seconds() - started);
    done = done && sealed_write(path_of("%s.result", stem).text, result);
    cJSON_Delete(result);
    return done;
}
