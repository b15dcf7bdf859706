/* The result of a signed-rank test, as the `wilcoxon` tool writes it. */
#pragma once

#include "stats/ranks.h"

/* nullptr is standard output. */
[[nodiscard]] bool signed_rank_write(const signed_rank *test, const char *path);

/* The file does not hold `higher` and `lower`, which are left 0. */
[[nodiscard]] bool signed_rank_read(signed_rank *test, const char *path);
