/* What a sample says about its source. */
#pragma once

typedef struct {
    double low, high;
} interval;

typedef struct {
    int count;
    double mean, lowest, highest;
    double deviation;       /* with n - 1; 0 for one value */
    interval mean_interval; /* Student's, 95%; the mean itself for one value */
} description;

/* Every number is NaN where `count` is 0. */
description stats_describe(const double *values, int count);

/* Wilson's 95% interval for a share, such as an accuracy, seen in `trials` trials. An effective
 * number of trials need not be whole. */
interval stats_binomial_interval(double share, double trials);
