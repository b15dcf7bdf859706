#include "job/round.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "job/result.h"
#include "settings/layout.h"

typedef struct {
    const job_spec *job;
    double work;
} listed_job;

static listed_job listed(const job_spec *job) {
    const training_job *wanted = &job->training;
    if (job->kind != JOB_TRAINING)
        return (listed_job){job, 1};
    return (listed_job){job, (double)plan_flops(&wanted->plan) * wanted->images * wanted->epochs};
}

static int longest_first(const void *left, const void *right) {
    const listed_job *a = left, *b = right;
    return a->work != b->work ? (a->work > b->work ? -1 : 1)
                              : strcmp(a->job->key.text, b->job->key.text);
}

static bool is_at_hand(const run_context *run, digest key) {
    const file_path stem = job_stem(key);
    return result_is_intact(stem.text, key) ||
           (run_trains(run) && result_copy(job_cache_stem(run, key).text, stem.text, key));
}

static bool add_to_list(const listed_job *entry, FILE *list) {
    const file_path stem = job_stem(entry->job->key);
    fprintf(list, "results += %s.result # %.3g\n", stem.text, entry->work);
    round_end_progress(entry->job->key);
    return path_remove(path_of("%s.result", stem.text).text) &&
           job_write(path_of("%s.job", stem.text).text, entry->job);
}

bool round_write(const run_context *run, const char *folder, const job_spec *jobs, int count) {
    output out;
    if (!output_open(&out, path_of(JOB_LIST_FILE, folder).text))
        return false;
    listed_job *entries = allocate(count, sizeof *entries);
    for (int i = 0; i < count; i++)
        entries[i] = listed(&jobs[i]);
    qsort(entries, count, sizeof *entries, longest_first);

    fputs("# The results that were missing, each with its work, the longest first.\n", out.stream);
    bool written = true;
    for (int i = 0; written && i < count; i++)
        if ((i == 0 || longest_first(&entries[i - 1], &entries[i])) &&
            !is_at_hand(run, entries[i].job->key))
            written = add_to_list(&entries[i], out.stream);
    free(entries);
    if (!written)
        output_abandon(&out);
    return written && output_commit(&out);
}

static file_path progress_file(digest key) {
    return path_of("%s.progress", job_stem(key).text);
}

/* Only ever shown, so it is not worth a sync, and a reader passes over a torn one. */
void round_report_progress(digest key, double share, double seconds) {
    FILE *stream = fopen(progress_file(key).text, "we");
    if (stream) {
        fprintf(stream, "%.5f %.3f\n", share, seconds);
        fclose(stream);
    }
}

void round_end_progress(digest key) {
    unlink(progress_file(key).text);
}

/* The share of the job that is done. `seconds` is 0 unless it is running. */
static double share_done(digest key, double *seconds) {
    *seconds = 0;
    if (file_exists(path_of("%s.result", job_stem(key).text).text))
        return 1;
    char *text = file_read(progress_file(key).text, nullptr), *end;
    double share = text ? strtod(text, &end) : 0;
    if (text)
        *seconds = strtod(end, nullptr);
    free(text);
    return share;
}

bool round_read_progress(const char *folder, round_progress *progress) {
    char *list = file_read(path_of(JOB_LIST_FILE, folder).text, nullptr);
    const bool listed_yet = list;
    *progress = (round_progress){0};
    double work = 0, work_left = 0, running_work = 0, running_seconds = 0;
    for (const char *name = list; name && (name = strchr(name, '/')); progress->jobs++) {
        double seconds;
        const double share = share_done(key_from_text(++name), &seconds);
        const char *comment = strchr(name, '#');
        const double its_work = comment ? strtod(comment + 1, nullptr) : 0;
        progress->done += share;
        work += its_work;
        work_left += (1 - share) * its_work;
        running_work += seconds > 0 ? its_work : 0;
        running_seconds += seconds;
    }
    progress->seconds =
        running_work > 0 ? running_seconds / running_work * work / progress->jobs : NAN;
    progress->left = work > 0 ? progress->jobs * work_left / work : 0;
    free(list);
    return listed_yet;
}
