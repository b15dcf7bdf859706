/* Two paired columns of numbers, from a CSV file. */
#pragma once

typedef struct {
    double *first, *second;
    int count;
} paired_sample;

/* Reads the columns with the two `names`. Where `names` is nullptr, the file needs no header, and
 * must have just two columns of numbers; columns of labels are passed over. */
[[nodiscard]] bool pairs_read(paired_sample *pairs, const char *path, const char *const *names);
void pairs_release(paired_sample *pairs);
