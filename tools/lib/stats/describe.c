#include "stats/describe.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double UPPER_TAIL = 0.025;

description stats_describe(const double *values, int count) {
    if (count == 0)
        return (description){0, NAN, NAN, NAN, NAN, {NAN, NAN}};
    description of = {.count = count, .mean = gsl_stats_mean(values, 1, count)};
    gsl_stats_minmax(&of.lowest, &of.highest, values, 1, count);
    double margin = 0;
    if (count > 1) {
        of.deviation = gsl_stats_sd_m(values, 1, count, of.mean);
        margin = gsl_cdf_tdist_Qinv(UPPER_TAIL, count - 1) * of.deviation / sqrt(count);
    }
    of.mean_interval = (interval){of.mean - margin, of.mean + margin};
    return of;
}

interval stats_binomial_interval(double share, double trials) {
    if (trials == 0)
        return (interval){0, 1};
    double z = gsl_cdf_ugaussian_Qinv(UPPER_TAIL);
    double pull = z * z / trials;
    double centre = (share + pull / 2) / (1 + pull);
    double margin = z * sqrt((share * (1 - share) + pull / 4) / trials) / (1 + pull);
    return (interval){fmax(centre - margin, 0), fmin(centre + margin, 1)};
}
