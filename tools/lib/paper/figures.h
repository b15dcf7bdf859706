/* The paper's data figures, and the figure of a comparison of methods. */
#pragma once

#include "render/picture.h"
#include "report/record.h"

[[nodiscard]] bool figure_4(picture *drawing, const char *const *genomes, int count);
[[nodiscard]] bool figure_7(picture *drawing);
[[nodiscard]] bool figure_8(picture *drawing, const record *run);
[[nodiscard]] bool figure_9(picture *drawing, const record *run);
[[nodiscard]] bool figure_10(picture *drawing, const record *run);
[[nodiscard]] bool figure_11(picture *drawing, const record *run);
[[nodiscard]] bool figure_12(picture *drawing, const record *run);
[[nodiscard]] bool figure_13(picture *drawing, const record *run);

/* Figure 12's form, for whichever methods the run has. */
[[nodiscard]] bool figure_flocks(picture *drawing, const record *run);

/* Each method's mean regret against trainings, from the regret.csv that `compare` writes. */
[[nodiscard]] bool figure_regret(picture *drawing, const char *path);
