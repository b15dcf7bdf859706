/* What a model said about labelled pictures: the input of scoring and of calibration. */
#pragma once

#include <stdint.h>

typedef struct {
    int count, classes;
    const float *probabilities; /* (count, classes) */
    const uint16_t *labels;     /* (count) */
    const uint32_t *groups; /* (count): any number that copies share; nullptr if there are none */
    const bool *left_out;   /* (count): pictures that don't count; may be nullptr */
} answers;

/* The first of the highest. */
int likeliest_class(const float *probabilities, int classes);

/* Each picture's share of a mean, in a new array (count) that sums to 1, or to 0 if all are left
 * out. With `balanced`, each class that has a picture weighs the same. */
[[nodiscard]] double *answers_weights(const answers *given, bool balanced);

/* How many independent pictures a mean with these `weights` is worth, if a group's pictures are all
 * right or all wrong together: Kish's effective size of the groups. Where `of_class` is not
 * nullptr, it receives the same for each class alone. */
double answers_effective_count(const answers *given, const double *weights, double *of_class);

/* The number of groups with a picture that counts. */
int answers_group_count(const answers *given);
