/* What the settings point to, read and noted in them. Each fails where a resumed run would meet
 * other content than it began with. */
#pragma once

#include "settings/context.h"

/* Imports DATA. For a new run, it also describes the data and chooses METRIC. */
[[nodiscard]] bool inputs_attach_data(run_settings *settings);

/* Takes the final memories of FROM as the start. */
[[nodiscard]] bool inputs_attach_start(run_settings *settings, bool resumes);

/* Takes the rows of LIST, which may change from one call to the next. */
[[nodiscard]] bool inputs_attach_list(run_context *run);
