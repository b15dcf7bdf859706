/* A Gaussian process that predicts a network's score from those of networks like it. */
#pragma once

#include <gsl/gsl_matrix.h>

#include "search/features.h"

typedef struct {
    double mean, deviation;
} prediction;

/* Shares of the kernel, which add up to 1. The detail is the genes' likeness cubed: what only near
 * neighbours have in common. */
typedef struct {
    double traits, genes, levels, detail;
} kernel_mix;

typedef struct {
    const search_space *space;
    int count, capacity;
    features *points;
    kernel_mix mix;
    double noise;       /* a score's variance, as a share of the kernel's */
    gsl_matrix *factor; /* lower Cholesky factor of the kernel with its noise */
    double *whitened;   /* the scores, solved by the factor */
} surrogate;

/* Learns from `count` scores, centred on 0, with the kernel and noise under which they are most
 * likely. Leaves room for `spare` calls of `surrogate_assume`. */
void surrogate_fit(surrogate *model, const search_space *space, const features *points,
                   const double *scores, int count, int spare);

/* Of the scores without their noise. */
void surrogate_predict(const surrogate *model, const features *points, int count,
                       prediction *predictions);

/* Takes a pending network in at its predicted mean, so that the next choice looks elsewhere. Does
 * nothing once the spare room is used. */
void surrogate_assume(surrogate *model, const features *point);

void surrogate_free(surrogate *model);

/* The mean amount by which a score will pass `threshold`. */
double expected_improvement(prediction score, double threshold);
