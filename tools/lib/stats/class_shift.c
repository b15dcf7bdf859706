#include "stats/class_shift.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/calibration.h"

/* The fit is a logistic regression: a class's logit is `sharpness` times the logarithm of its
 * probability, plus `lift` times its rarity. Only their ratio decides which class wins. */
typedef struct {
    double sharpness, lift;
} estimate;

typedef struct {
    const answers *given;
    double *weights;  /* (count) */
    double *rarities; /* (classes), from 0 for the largest class to 1 for the rarest */
    bool *present;    /* (classes): a class without a held-out picture has no say */
    double prior;     /* pulls toward no change, which keeps a fit on few pictures finite */
} regression;

/* The loss, and its first and second derivatives by sharpness (s) and lift (l). */
typedef struct {
    double loss, s, l, ss, sl, ll;
} expansion;

static double logarithm(float probability) {
    return log((double)probability + FLT_MIN);
}

static void add_picture(expansion *sum, const regression *problem, estimate at, int picture) {
    const int classes = problem->given->classes, label = problem->given->labels[picture];
    const float *row = problem->given->probabilities + (ptrdiff_t)picture * classes;
    double total = 0, s = 0, l = 0, ss = 0, sl = 0, ll = 0;
    for (int c = 0; c < classes; c++) {
        if (!problem->present[c])
            continue;
        const double by_s = logarithm(row[c]) - logarithm(row[label]);
        const double by_l = problem->rarities[c] - problem->rarities[label];
        const double odds = exp(at.sharpness * by_s + at.lift * by_l);
        total += odds;
        s += odds * by_s;
        l += odds * by_l;
        ss += odds * by_s * by_s;
        sl += odds * by_s * by_l;
        ll += odds * by_l * by_l;
    }
    const double weight = problem->weights[picture];
    s /= total;
    l /= total;
    sum->loss += weight * log(total);
    sum->s += weight * s;
    sum->l += weight * l;
    sum->ss += weight * (ss / total - s * s);
    sum->sl += weight * (sl / total - s * l);
    sum->ll += weight * (ll / total - l * l);
}

static expansion expand(const regression *problem, estimate at) {
    const double prior = problem->prior, excess = at.sharpness - 1;
    expansion sum = {.loss = prior * (excess * excess + at.lift * at.lift) / 2,
                     .s = prior * excess,
                     .l = prior * at.lift,
                     .ss = prior,
                     .ll = prior};
    for (int i = 0; i < problem->given->count; i++)
        if (problem->weights[i] > 0)
            add_picture(&sum, problem, at, i);
    return sum;
}

/* Newton's method on a convex loss, halving each step that overshoots. */
static estimate minimise(const regression *problem) {
    constexpr int MOST_STEPS = 50;
    constexpr double NEGLIGIBLE_GAIN = 1e-8;
    estimate best = {1, 0};
    expansion here = expand(problem, best);
    double length = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        const double determinant = here.ss * here.ll - here.sl * here.sl;
        const double s = (here.ll * here.s - here.sl * here.l) / determinant;
        const double l = (here.ss * here.l - here.sl * here.s) / determinant;
        if (!(s * here.s + l * here.l > NEGLIGIBLE_GAIN))
            break;
        const estimate tried = {best.sharpness - length * s, best.lift - length * l};
        const expansion there = expand(problem, tried);
        length /= 2;
        if (there.loss < here.loss) {
            best = tried;
            here = there;
            length = 1;
        }
    }
    return best;
}

/* A class that the network has never seen gets no help. */
static double *rarities_of(const int *sizes, int classes) {
    double *rarities = allocate(classes, sizeof *rarities);
    double largest = 1, smallest = INFINITY;
    for (int c = 0; c < classes; c++)
        if (sizes[c]) {
            largest = fmax(largest, sizes[c]);
            smallest = fmin(smallest, sizes[c]);
        }
    for (int c = 0; c < classes && smallest < largest; c++)
        rarities[c] = sizes[c] ? log(largest / sizes[c]) / log(largest / smallest) : 0;
    return rarities;
}

float *class_shift_fit(const answers *held_out, const int *sizes) {
    constexpr double PRIOR_VARIANCE = 400;
    constexpr double LEAST_SHARPNESS = 0.1; /* below it, the answers tell nothing of the labels */
    const int classes = held_out->classes;
    regression problem = {.given = held_out,
                          .weights = answers_weights(held_out, true),
                          .rarities = rarities_of(sizes, classes),
                          .present = allocate(classes, sizeof(bool))};
    problem.prior =
        1 / (PRIOR_VARIANCE * fmax(1, answers_effective_count(held_out, problem.weights, nullptr)));
    for (int i = 0; i < held_out->count; i++)
        problem.present[held_out->labels[i]] |= problem.weights[i] > 0;

    const estimate best = minimise(&problem);
    const double lift = best.sharpness > LEAST_SHARPNESS ? fmax(0, best.lift / best.sharpness) : 0;
    float *shifts = allocate(classes, sizeof *shifts);
    for (int c = 0; c < classes; c++)
        shifts[c] = (float)(lift * problem.rarities[c]);
    free(problem.weights);
    free(problem.rarities);
    free(problem.present);
    return shifts;
}

void class_shift_apply(const float *shifts, float *probabilities, int count, int classes) {
    for (int i = 0; i < count; i++, probabilities += classes) {
        for (int c = 0; c < classes; c++)
            probabilities[c] = (float)logarithm(probabilities[c]) + shifts[c];
        softmax(probabilities, classes);
    }
}
