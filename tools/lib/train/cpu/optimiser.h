/* The update rules of backend.h. */
#pragma once

#include "train/cpu/parameters.h"
#include "train/cpu/workers.h"

void optimiser_open(const parameter_set *set, workers *team);
void optimiser_step(const parameter_set *set, const update_rule rules[ROLE_COUNT],
                    const workers *team);
