/* The files that a run hands over at its end. This one table tells Make what to build, and tells
 * the manifest what to check and the last message what to name. */
#pragma once

#include "settings/context.h"

constexpr int MAX_OUTPUTS = 32;

typedef struct {
    const char *name;
    const char *tool; /* that makes it, by a rule in stages/run/model.mk */
    bool (*belongs_to)(const run_context *run);
} run_output;

/* In the order in which they are named to the user. */
extern const run_output OUTPUTS[];
extern const int OUTPUT_COUNT;
