#include "search/regret.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory.h"
#include "search/pareto.h"

/* For accuracy alone all sizes count as equal, so that the front is the one best network. */
static pareto_point point_of(const yardstick *measure, look_up seen, int index) {
    double size = (double)measure->table->sizes[seen.rank].parameters;
    if (measure->kind != REGRET_FRONT)
        size = measure->kind == REGRET_LOG_FRONT ? log(size) : 0;
    return (pareto_point){seen.fitness, size, index};
}

static double hypervolume(const yardstick *measure, pareto_point *points, int count) {
    return pareto_hypervolume(points, pareto_front(points, count), measure->lowest_accuracy,
                              measure->largest);
}

bool yardstick_make(yardstick *measure, const fitness_table *table, regret_kind kind) {
    *measure = (yardstick){.table = table, .kind = kind};
    gsl_stats_minmax(&measure->lowest_accuracy, &measure->best, table->accuracies, 1, table->count);
    if (kind == REGRET_ACCURACY)
        return true;
    if (!table->sizes[0].parameters)
        return fail("a front needs a table with a `parameters` column of whole counts");
    pareto_point *points = allocate(table->count, sizeof *points);
    for (size_t rank = 0; rank < table->count; rank++) {
        points[rank] = point_of(measure, (look_up){rank, table->accuracies[rank]}, (int)rank);
        measure->largest = fmax(measure->largest, points[rank].parameters);
    }
    measure->best = hypervolume(measure, points, (int)table->count);
    free(points);
    return measure->best > 0 || fail("the table has no front: its best networks are its largest");
}

/* Judges the front that a search believes in by its true accuracies. */
static double regret_of_front(const yardstick *measure, const look_up *looks,
                              const pareto_point *believed, int count, pareto_point *scratch) {
    for (int index = 0; index < count; index++) {
        scratch[index] = believed[index];
        scratch[index].fitness = measure->table->accuracies[looks[believed[index].index].rank];
    }
    if (measure->kind == REGRET_ACCURACY)
        return 100 * (measure->best - scratch[0].fitness);
    return 100 * (1 - hypervolume(measure, scratch, count) / measure->best);
}

void regrets_of_run(const yardstick *measure, const look_up *looks, int count, double *regrets) {
    pareto_point *front = allocate(count, sizeof *front);
    pareto_point *scratch = allocate(count, sizeof *scratch);
    for (int index = 0, size = 0; index < count; index++) {
        front[size] = point_of(measure, looks[index], index);
        size = pareto_front(front, size + 1);
        regrets[index] = regret_of_front(measure, looks, front, size, scratch);
    }
    free(scratch);
    free(front);
}
