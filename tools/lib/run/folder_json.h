/* The two notes that `conduct` keeps in a run's folder, which is the current one. */
#pragma once

#include "base/digest.h"
#include "run/outputs.h"

/* The checksums of a finished run's outputs. */
typedef struct {
    digest ending;               /* of all that can differ between two endings of one run */
    digest outputs[MAX_OUTPUTS]; /* by the rows of OUTPUTS; "" for one that is absent */
} run_manifest;

/* All empty where the file is absent or damaged. */
run_manifest manifest_read(void);
[[nodiscard]] bool manifest_write(const run_manifest *manifest);

/* How many jobs the last command ran at a time; 1 where that is not known. */
int workers_read(void);
[[nodiscard]] bool workers_write(int workers);
