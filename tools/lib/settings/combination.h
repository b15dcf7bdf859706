/* Which settings go together. */
#pragma once

#include "base/json.h"

/* Fails where settings contradict each other, or one that the goal needs is missing. */
bool combination_check(const cJSON *settings);

/* Tells the user of each `given` setting that changes nothing in this kind of run. */
void combination_note_unused(const cJSON *settings, const cJSON *given);
