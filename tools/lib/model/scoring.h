/* A model's score on any labelled data. */
#pragma once

#include "data/source.h"
#include "model/model.h"
#include "stats/scorecard.h"

typedef struct {
    const model *network;
    const loaded_backend *backend;
    source_request source; /* its `model` is set here */
    const char *scratch;   /* a folder in which to unpack an archive */
    bool everything;       /* scores each split, and also the pictures that the model has seen */
} scoring_request;

typedef struct {
    scorecard card;  /* its `left_out` counts the seen pictures that were not scored */
    bool test_only;  /* the data has a test split of its own, and the others were passed over */
    bool knows_seen; /* the model records the pictures that it learned from */
    int seen;        /* of those, or copies of them, in the chosen splits */
    int unreadable;
} scoring;

/* Matches classes by name, in any letter case where that is unambiguous. Fails on a class that the
 * model lacks, and where no picture is left to score. The caller frees the result's card. */
[[nodiscard]] bool scoring_run(const scoring_request *request, scoring *result);

/* Tells on standard error which pictures were scored. */
void scoring_explain(const scoring *result);

/* nullptr is standard output. */
[[nodiscard]] bool scoring_write_json(const scoring *result, const char *path);
