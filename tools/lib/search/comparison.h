/* Methods side by side, each over many independent runs on one table. */
#pragma once

#include "search/regret.h"

constexpr int MAX_COMPARED = 32;

typedef struct {
    double *regrets; /* after 1, 2, ... trainings */
    int count;
} regret_curve;

typedef struct {
    char name[32];
    regret_curve *runs;
    int run_count;
    int trainings; /* of its longest run; one that stopped earlier keeps its last regret */
} compared_method;

/* Set `measure`, and leave the rest 0. */
typedef struct {
    yardstick measure;
    compared_method methods[MAX_COMPARED];
    int method_count;
    int trainings; /* the most of any method */
} comparison;

/* Adds the runs in a CSV of method, training, genome and fitness, as `replay` writes it. A run
 * starts where `training` is 1. Fails, naming the line. */
[[nodiscard]] bool comparison_add_runs(comparison *all, const char *path);

void comparison_free(comparison *all);

/* CSV: after each training, each method's mean regret and that mean's 95% interval. */
void comparison_print_curves(const comparison *all, FILE *stream);

/* CSV: Mann-Whitney tests of each pair at a quarter, half and all of the trainings. */
void comparison_print_tests(const comparison *all, FILE *stream);

/* Markdown: the mean regrets at those three points, and how soon `guided` reaches the middle one.
 */
void comparison_print_summary(const comparison *all, FILE *stream);
