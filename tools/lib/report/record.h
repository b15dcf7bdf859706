/* What a run has left in its folder, or in results/, and the words that say how far it counts. */
#pragma once

#include "base/memory.h"
#include "render/text.h"
#include "report/tracks.h"
#include "run/summary.h"
#include "settings/run_settings.h"

typedef struct {
    const char *folder;
    run_settings settings;
    track_set past;      /* without tracks unless the run is a search */
    bool finished;       /* it has a summary, and its history is whole */
    run_summary summary; /* otherwise its measurements are NaN, and its texts nullptr */
} record;

/* `folder` must outlive the record. */
[[nodiscard]] bool record_read(record *run, const char *folder);
void record_release(record *run);

/* Reads the run in each folder. nullptr if any fails, has no candidate with a fitness, or has
 * another goal than `goal`, such as "search". */
record *records_read(char *const *folders, int count, const char *goal);
void records_release(record *runs, int count);

/* Fails, naming the history, where the run has no such method. */
const track *record_track(const record *run, const char *method);

/* Summed over one method's trainings; NaN where the summary lacks it. */
double record_method_seconds(const record *run, const char *method);

/* A setting as a user would type it, or `otherwise` if it is not set. */
phrase record_setting(const record *run, const char *name, const char *otherwise);

/* The experiment's name, or else the data's. */
const char *record_name(const record *run);

/* Such as "laptop". */
const char *record_budget(const record *run);

/* The data's name as it is cited, such as "CIFAR-10". */
const char *record_data_title(const record *run);

/* Whether the run had fewer training images than its data set officially has. */
bool record_is_sample(const record *run);

/* Whether its fitness is an accuracy. A user's command may give any number. */
static inline bool record_has_accuracy(const record *run) {
    return !run->settings.evaluate;
}

/* Whether it is finished, at the paper's budget, on all of the data. */
bool record_is_full(const record *run);

/* Such as "Ours (laptop, data sample, partial)". */
phrase record_label(const record *run);

/* A sentence on the data, which says so where it is a sample. */
phrase record_data_note(const record *run);

/* That, the budget and what it means, and how much of a partial run there is. */
phrase record_caption(const record *run);

/* The machine and the code that a finished run's summary names. */
phrase record_origin(const record *run);

/* An accuracy in percent, then its interval in brackets. Either may be absent. */
phrase share_with_range(measured_share share);
