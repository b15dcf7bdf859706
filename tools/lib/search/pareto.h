/* The front of accuracy against size. */
#pragma once

typedef struct {
    double fitness;
    double parameters;
    int index; /* the caller's own; the lowest wins among equal points */
} pareto_point;

/* Moves the points that no other beats in both ways to the start, smallest first, and returns their
 * number. Failed candidates are never among them. */
int pareto_front(pareto_point *points, int count);

/* The area that a front dominates, above `lowest_fitness` and below `most_parameters`. */
double pareto_hypervolume(const pareto_point *front, int count, double lowest_fitness,
                          double most_parameters);
