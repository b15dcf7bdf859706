/* What the settings point to, read and noted in them. Each fails where a resumed run would meet
 * other content than it began with. */
#pragma once

#include "data/dataset.h"
#include "run/run.h"

/* Imports DATA and opens it. Sets "data". */
bool inputs_attach_data(cJSON *settings, dataset *data);

/* Sets "start" to the final memories of FROM. */
bool inputs_attach_start(cJSON *settings);

/* Sets "list" to the rows of LIST, which may change from one call to the next. */
bool inputs_attach_list(run_context *run);
