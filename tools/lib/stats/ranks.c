#include "stats/ranks.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* A share of a value, a little over what printing 15 digits and some arithmetic can lose. */
static const double ROUNDING = 1e-13;

double stats_ranks(double *ranks, const double *values, int count) {
    size_t *order = allocate(count, sizeof *order);
    gsl_sort_index(order, values, 1, count);
    double ties = 0;
    for (int start = 0, end = 0; start < count; start = end) {
        do
            end++;
        while (end < count && values[order[end]] == values[order[start]]);
        for (int i = start; i < end; i++)
            ranks[order[i]] = (start + 1.0 + end) / 2;
        double equal = end - start;
        ties += equal * equal * equal - equal;
    }
    free(order);
    return ties;
}

double stats_spearman(const double *first, const double *second, int count) {
    if (count < 2)
        return NAN;
    double *ranks = allocate(count, 2 * sizeof *ranks);
    stats_ranks(ranks, first, count);
    stats_ranks(ranks + count, second, count);
    double correlation = gsl_stats_correlation(ranks, 1, ranks + count, 1, count);
    free(ranks);
    return correlation;
}

interval stats_spearman_interval(double correlation, int count) {
    if (count <= 3)
        return (interval){-1, 1};
    double margin = gsl_cdf_ugaussian_Qinv(0.025) * sqrt(1.06 / (count - 3));
    double centre = atanh(correlation > 1 ? 1 : correlation < -1 ? -1 : correlation);
    return (interval){tanh(centre - margin), tanh(centre + margin)};
}

static double two_sided(double z) {
    return 2 * gsl_cdf_ugaussian_Q(fabs(z));
}

/* Makes sizes equal that differ by no more than their rounding. */
static void join_ties(double *sizes, const double *roundings, int count) {
    size_t *order = allocate(count, sizeof *order);
    gsl_sort_index(order, sizes, 1, count);
    for (int i = 1; i < count; i++) {
        size_t below = order[i - 1], next = order[i];
        if (sizes[next] - sizes[below] <= fmax(roundings[below], roundings[next]))
            sizes[next] = sizes[below];
    }
    free(order);
}

/* Counts the ways to sign the ranks 1 to n for a sum of at most `smaller_sum`. */
static double exact_signed_rank_p(int n, int smaller_sum) {
    double *ways = allocate(smaller_sum + 1, sizeof *ways);
    ways[0] = 1;
    for (int rank = 1; rank <= n; rank++)
        for (int sum = smaller_sum; sum >= rank; sum--)
            ways[sum] += ways[sum - rank];
    double total = 0;
    for (int sum = 0; sum <= smaller_sum; sum++)
        total += ways[sum];
    free(ways);
    return fmin(1, 2 * ldexp(total, -n));
}

void stats_signed_rank_decide(signed_rank *test, double ties) {
    double n = test->n;
    double variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48;
    test->z = (test->w_plus - n * (n + 1) / 4) / sqrt(variance);
    test->exact = ties == 0 && test->n <= EXACT_SIGNED_RANK_PAIRS;
    test->p = test->exact ? exact_signed_rank_p(test->n, (int)fmin(test->w_plus, test->w_minus))
                          : two_sided(test->z);
}

signed_rank stats_signed_rank(const double *first, const double *second, int count) {
    double *sizes = allocate(count, sizeof *sizes);
    double *ranks = allocate(count, sizeof *ranks);
    double *roundings = allocate(count, sizeof *roundings);
    bool *is_higher = allocate(count, sizeof *is_higher);
    signed_rank test = {.p = 1};
    for (int i = 0; i < count; i++) {
        double difference = first[i] - second[i];
        roundings[test.n] = ROUNDING * fmax(fabs(first[i]), fabs(second[i]));
        sizes[test.n] = fabs(difference);
        is_higher[test.n] = difference > 0;
        test.n += sizes[test.n] > roundings[test.n];
    }
    join_ties(sizes, roundings, test.n);
    double ties = stats_ranks(ranks, sizes, test.n);
    for (int i = 0; i < test.n; i++) {
        test.higher += is_higher[i];
        *(is_higher[i] ? &test.w_plus : &test.w_minus) += ranks[i];
    }
    test.zeros = count - test.n;
    test.lower = test.n - test.higher;
    if (test.n > 0)
        stats_signed_rank_decide(&test, ties);
    free(sizes);
    free(ranks);
    free(roundings);
    free(is_higher);
    return test;
}

rank_sum stats_rank_sum(const double *first, int first_count, const double *second,
                        int second_count) {
    int count = first_count + second_count;
    double *values = allocate(count, sizeof *values);
    double *ranks = allocate(count, sizeof *ranks);
    memcpy(values, first, first_count * sizeof *values);
    memcpy(values + first_count, second, second_count * sizeof *values);
    double ties = stats_ranks(ranks, values, count);
    rank_sum test = {.u = -first_count * (first_count + 1.0) / 2};
    for (int i = 0; i < first_count; i++)
        test.u += ranks[i];
    free(values);
    free(ranks);

    double pairs = (double)first_count * second_count;
    double excess = test.u - pairs / 2;
    double variance = pairs / 12 * (count + 1 - ties / (count * (count - 1.0)));
    if (fabs(excess) > 0.5)
        test.z = (excess - copysign(0.5, excess)) / sqrt(variance);
    test.p = two_sided(test.z);
    test.first_higher = test.u / pairs;
    return test;
}
