/* What the paper's figures and tables share. */
#pragma once

#include "report/record.h"

/* Each adds one idea to the one before it. */
enum { GA, BCSA, BCSA_TS, BCSA_DFL, PAPER_METHODS };

static const char *const PAPER_METHOD_NAMES[PAPER_METHODS] = {"ga", "bcsa", "bcsa-ts", "bcsa-dfl"};

/* Fails unless the run has all four. */
[[nodiscard]] static inline bool paper_tracks(const record *run,
                                              const track *tracks[PAPER_METHODS]) {
    for (int method = 0; method < PAPER_METHODS; method++) {
        tracks[method] = record_track(run, PAPER_METHOD_NAMES[method]);
        if (!tracks[method])
            return false;
    }
    return true;
}

#define PER_OUTPUT_NOTE                                                                            \
    "Per-output is the share of all softmax outputs on the right side of 0.5, which the authors' " \
    "code reports as accuracy; the search selects by top-1."
