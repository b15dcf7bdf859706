/* What a finished run says of its result, on standard output. */
#pragma once

/* From summary.json in the current folder, which the user knows as `folder`. */
[[nodiscard]] bool closing_lines_print(const char *folder);
