/* Which settings go together. */
#pragma once

#include "settings/run_settings.h"

/* Fails where settings contradict each other, or one that the goal needs is missing. */
[[nodiscard]] bool combination_check(const run_settings *settings);

/* Tells the user of each `given` setting that changes nothing in this kind of run. */
void combination_note_unused(const run_settings *settings, const run_settings *given);
