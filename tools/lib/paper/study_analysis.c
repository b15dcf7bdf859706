/* The fitness study's statistics, on the scores of one recipe. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "paper/study.h"
#include "stats/ranks.h"

/* An analysis of variance: two-way where the networks share their seeds, else one-way. */
static void split_variance(study_finding *finding, const double *scores, int seeds, int networks,
                           bool own_seeds) {
    double *means = allocate(networks, sizeof *means), squares = 0;
    for (int network = 0; network < networks; network++)
        means[network] = gsl_stats_mean(scores + network, networks, seeds);
    for (const double *row = scores; row < scores + (size_t)seeds * networks; row += networks) {
        double shared = own_seeds ? 0 : gsl_stats_mean(row, 1, networks) - finding->mean;
        for (int network = 0; network < networks; network++)
            squares += pow(row[network] - means[network] - shared, 2);
    }
    double noise = squares / ((seeds - 1) * (own_seeds ? networks : networks - 1));
    finding->seed_deviation = sqrt(noise);
    finding->network_deviation =
        sqrt(fmax(0, gsl_stats_variance(means, 1, networks) - noise / seeds));
    free(means);
}

study_finding study_analyse(const double *scores, const double *truth, int seeds, int networks,
                            bool own_seeds) {
    const double *end = scores + (size_t)seeds * networks;
    study_finding finding = {gsl_stats_mean(scores, 1, end - scores), NAN, NAN, 0, 0};
    if (seeds > 1)
        split_variance(&finding, scores, seeds, networks, own_seeds);
    for (const double *row = scores; row < end; row += networks) {
        finding.correlation += stats_spearman(row, truth, networks) / seeds;
        for (const double *other = scores; other < row; other += networks)
            finding.seed_correlation += stats_spearman(row, other, networks);
    }
    finding.seed_correlation /= seeds * (seeds - 1) / 2.0;
    return finding;
}
