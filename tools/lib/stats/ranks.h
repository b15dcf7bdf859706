/* Ranks, and the tests that rest on them. Every p-value is two-sided. */
#pragma once

#include "stats/describe.h"

/* Ranks from 1 for the lowest; equal values share their mean rank. Returns the sum of t^3 - t over
 * the groups of t equal values, which is 0 without ties. */
double stats_ranks(double *ranks, const double *values, int count);

/* Spearman's rank correlation. NaN where either side has only one value. */
double stats_spearman(const double *first, const double *second, int count);

/* Its 95% interval from `count` pairs, by Fisher's z with Fieller's variance. */
interval stats_spearman_interval(double correlation, int count);

constexpr int EXACT_SIGNED_RANK_PAIRS = 50;

typedef struct {
    int n, zeros;           /* pairs that differ; pairs dropped because they don't */
    int higher, lower;      /* pairs in which the first is higher, and lower */
    double w_plus, w_minus; /* the rank sums of those */
    double z, p;            /* z is positive where the first tends to be higher */
    bool exact;
} signed_rank;

/* Wilcoxon's signed-rank test on `first` - `second`. Values count to 13 digits of the largest in
 * their pair, so 0.3 - 0.2 ties with 0.2 - 0.1. The variance is corrected for ties, and there is no
 * continuity correction. p is exact for up to EXACT_SIGNED_RANK_PAIRS untied differences, else
 * from z. With no difference at all, n = 0, z = 0 and p = 1. */
signed_rank stats_signed_rank(const double *first, const double *second, int count);

/* Sets z, p and `exact` from n and the rank sums. `ties` is as `stats_ranks` returns it. */
void stats_signed_rank_decide(signed_rank *test, double ties);

typedef struct {
    double u, z, p;      /* z is positive where the first tends to be higher */
    double first_higher; /* the chance that a value of the first is the higher; a tie counts half */
} rank_sum;

/* The Mann-Whitney test on two independent samples, neither empty, by the normal approximation
 * with corrections for ties and continuity. */
rank_sum stats_rank_sum(const double *first, int first_count, const double *second,
                        int second_count);
