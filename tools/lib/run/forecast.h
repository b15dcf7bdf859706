/* How far a run is and how long it will still take, from its files. It is only ever shown. */
#pragma once

#include "job/round.h"
#include "run/history.h"

typedef enum { PHASE_SEARCH, PHASE_FINALISTS, PHASE_FINAL } run_phase;

typedef struct {
    run_phase phase;
    round_progress round;
    double seconds_left; /* NaN until a training has shown its pace */
} forecast;

forecast forecast_run(const run_context *run, const search_history *history, int workers);
