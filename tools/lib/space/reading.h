/* Reading a genome's text. Each `text_take` moves `*text` past what it has read. */
#pragma once

#include <stdint.h>

/* False, and no failure, where the text does not start with `word`. */
bool text_take(const char **text, const char *word);

[[nodiscard]] bool text_take_integer(const char **text, const char *name, int lowest, int highest,
                                     int *value);

/* Both fail unless the factor is a whole number of percent within its limit. */
[[nodiscard]] bool text_take_rate(const char **text, int *percent);
[[nodiscard]] bool rate_in_percent(double factor, int *percent);

/* Sets `gene` to the place of `value` among `choices`. */
[[nodiscard]] bool gene_choose(const int *choices, int count, int value, const char *name,
                               uint8_t *gene);
