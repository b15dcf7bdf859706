/* The figures of any search. They have no caption, and suit a narrow page. */
#pragma once

#include "render/picture.h"
#include "report/record.h"

[[nodiscard]] bool figure_progress(picture *drawing, const record *run);
[[nodiscard]] bool figure_front(picture *drawing, const record *run);
[[nodiscard]] bool figure_winner(picture *drawing, const record *run);
