/* The cost model: how much of each kind of work a training's step does. */
#pragma once

#include "settings/run_settings.h"
#include "train/trainer.h"

/* Setting a network up and touching its memory takes about as long as so many steps. */
constexpr double START_STEPS = 2;

/* Each in units of about a second on one core. */
void work_of_step(const training *job, int batch_size, double work[WORK_KINDS]);
