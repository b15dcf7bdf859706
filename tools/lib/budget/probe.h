/* Measures how long this machine takes for the steps of trainings, and fits a model to that. */
#pragma once

#include "budget/work.h"

/* Each kind of work in a step, as a share of the seconds that the step took. */
typedef struct {
    double shares[WORK_KINDS];
    double ready; /* the time on the clock at which its first step ended, less START_STEPS steps */
} probe;

/* Runs the start of `job` for about `seconds`, and for a few steps at least. */
[[nodiscard]] bool probe_training(const training *job, double seconds, probe *measured);

/* Finds a factor for each kind of work, under which each probe's shares add up to about 1. */
void probe_fit(const probe *probes, int count, double factors[WORK_KINDS]);
