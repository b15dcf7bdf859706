#include "search/pareto.h"

#include <math.h>
#include <stdlib.h>

static int smallest_then_best(const void *left, const void *right) {
    const pareto_point *a = left, *b = right;
    if (a->parameters != b->parameters)
        return a->parameters < b->parameters ? -1 : 1;
    if (a->fitness != b->fitness)
        return a->fitness > b->fitness ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

int pareto_front(pareto_point *points, int count) {
    if (count)
        qsort(points, (size_t)count, sizeof *points, smallest_then_best);
    int size = 0;
    for (int index = 0; index < count; index++) {
        pareto_point point = points[index];
        if (point.fitness > (size ? points[size - 1].fitness : -INFINITY)) {
            points[index] = points[size];
            points[size++] = point;
        }
    }
    return size;
}

double pareto_hypervolume(const pareto_point *front, int count, double lowest_fitness,
                          double most_parameters) {
    double area = 0;
    for (int index = 0; index < count && front[index].parameters < most_parameters; index++)
        if (front[index].fitness > lowest_fitness) {
            area += (front[index].fitness - lowest_fitness) *
                    (most_parameters - front[index].parameters);
            lowest_fitness = front[index].fitness;
        }
    return area;
}
