/* What a run has left in its folder, or in results/, and the words that say how far it counts. */
#pragma once

#include "render/text.h"
#include "report/tracks.h"
#include "settings/fields.h"
#include "stats/scorecard.h"

/* How the final model did. A summary of release 0.1.0 gives a card without classes or bins. */
typedef struct {
    scorecard card; /* without the test pictures that have a copy on the learning side */
    double accuracy_with_copies;
    bool balanced; /* the run trained and chose by balanced accuracy */
    int calibration_pictures;
} test_score;

typedef struct {
    const char *folder;
    cJSON *settings;
    const cJSON *data; /* the settings' description of it */
    track_set past;    /* without tracks unless the run is a search */
    cJSON *summary; /* nullptr for a partial run: one that is unfinished, or whose history is cut */
    test_score test;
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

/* The summary's part on one method, or nullptr. */
const cJSON *record_method(const record *run, const char *method);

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
    return !field_is_set(run->settings, "EVALUATE");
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

/* NaN at both ends where it is absent. */
interval summary_interval(const cJSON *summary, const char *name);

/* An accuracy of a summary in percent, then its interval in brackets. Either may be absent. */
phrase summary_estimate(const cJSON *summary, const char *accuracy, const char *bounds);
