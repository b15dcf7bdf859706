#include "search/guide.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sort.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/ranks.h"

/* The model's size is bounded, so that a step's cost does not grow with the search. */
constexpr int MOST_BEST = 120;
constexpr int MOST_OTHERS = 40;
constexpr int MOST_PENDING = 20;
constexpr int FEWEST_LEADERS = 5;

static double log_size(const search_settings *settings, const genome *genes) {
    return settings->pareto ? log((double)genome_size(settings->space, genes).parameters) : 0;
}

/* Orders the trials by how far they fall short of the best that is no larger. */
static size_t *order_by_shortfall(const search_state *search) {
    const trial *trials = search->tried->trials;
    int count = search->tried->count;
    pareto_point *points = allocate(count, sizeof *points);
    for (int index = 0; index < count; index++)
        points[index] = (pareto_point){trials[index].fitness,
                                       log_size(&search->settings, &trials[index].genes), index};
    int front_count = pareto_front(points, count);
    double *shortfalls = allocate(count, sizeof *shortfalls);
    for (int index = 0; index < count; index++) {
        const pareto_point *point = &points[index];
        int step = 0;
        while (step + 1 < front_count && points[step + 1].parameters <= point->parameters)
            step++;
        bool failed = point->fitness == FITNESS_FAILED;
        shortfalls[point->index] = failed ? INFINITY : points[step].fitness - point->fitness;
    }
    size_t *order = allocate(count, sizeof *order);
    gsl_sort_index(order, shortfalls, 1, count);
    free(shortfalls);
    free(points);
    return order;
}

/* The best trials, then an even sample of the rest. Returns their number. */
static int select_trials(const search_state *search, trial *selected) {
    int total = search->tried->count, count = GSL_MIN(total, MOST_BEST + MOST_OTHERS);
    size_t *order = order_by_shortfall(search);
    for (int index = 0; index < count; index++) {
        int64_t place = index;
        if (index > MOST_BEST && total > count)
            place = MOST_BEST + (place - MOST_BEST) * (total - MOST_BEST) / MOST_OTHERS;
        selected[index] = search->tried->trials[order[place]];
    }
    free(order);
    return count;
}

/* Ranks, spread as a normal sample is: a few ruined networks then cannot swamp the rest. */
static void normal_scores(const trial *trials, int count, double *scores) {
    double fitnesses[MOST_BEST + MOST_OTHERS] = {0};
    for (int index = 0; index < count; index++)
        fitnesses[index] = trials[index].fitness;
    stats_ranks(scores, fitnesses, count);
    for (int index = 0; index < count; index++)
        scores[index] = gsl_cdf_ugaussian_Pinv((scores[index] - 0.5) / count);
}

void guide_open(guide *advice, const search_state *search) {
    const search_settings *settings = &search->settings;
    trial trials[MOST_BEST + MOST_OTHERS];
    double scores[MOST_BEST + MOST_OTHERS];
    int count = select_trials(search, trials);
    normal_scores(trials, count, scores);
    features *points = allocate(count, sizeof *points);
    *advice = (guide){.settings = settings,
                      .front = allocate(count + settings->flock, sizeof *advice->front)};
    for (int index = 0; index < count; index++) {
        double size = log_size(settings, &trials[index].genes);
        points[index] = features_of(settings->space, &trials[index].genes);
        advice->front[index] = (pareto_point){scores[index], size, index};
        advice->lowest_score = fmin(advice->lowest_score, scores[index]);
        advice->largest_size = fmax(advice->largest_size, size + M_LN2);
    }
    advice->front_count = pareto_front(advice->front, count);
    advice->leader_count = GSL_MIN(count, GSL_MAX(advice->front_count, FEWEST_LEADERS));
    surrogate_fit(&advice->model, settings->space, points, scores, count, MOST_PENDING);
    free(points);
}

/* The expected growth of the front's hypervolume. A network's size is known before its training, so
 * this is the expected improvement on each step of the front, times the step's width. */
static double promise(const guide *advice, prediction score, double size) {
    double growth = 0, threshold = advice->lowest_score;
    for (const pareto_point *step = advice->front; step < advice->front + advice->front_count;
         threshold = step++->fitness)
        if (step->parameters > size) {
            growth += (step->parameters - size) * expected_improvement(score, threshold);
            size = step->parameters;
        }
    return growth +
           fmax(advice->largest_size - size, M_LN2 / 2) * expected_improvement(score, threshold);
}

int guide_choose(guide *advice, const features *candidates, int count) {
    prediction *scores = allocate(count, sizeof *scores);
    surrogate_predict(&advice->model, candidates, count, scores);
    pareto_point chosen = {0};
    double most = -INFINITY;
    for (int index = 0; index < count; index++) {
        double size = log_size(advice->settings, &candidates[index].canonical);
        double growth = promise(advice, scores[index], size);
        if (growth > most) {
            most = growth;
            chosen = (pareto_point){scores[index].mean, size, index};
        }
    }
    free(scores);
    surrogate_assume(&advice->model, &candidates[chosen.index]);
    advice->front[advice->front_count] = chosen;
    advice->front_count = pareto_front(advice->front, advice->front_count + 1);
    return chosen.index;
}

void guide_close(guide *advice) {
    surrogate_free(&advice->model);
    free(advice->front);
}
