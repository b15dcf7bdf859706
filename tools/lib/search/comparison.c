#include "search/comparison.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_sort.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "stats/describe.h"
#include "stats/ranks.h"

enum { METHOD, TRAINING, GENOME, FITNESS, COLUMN_COUNT };
constexpr int CHECKPOINTS = 3;
constexpr int MOST_PAIRS = MAX_COMPARED * (MAX_COMPARED - 1) / 2;

static int place_of(const comparison *all, const char *name) {
    int place = 0;
    while (place < all->method_count && strcmp(all->methods[place].name, name) != 0)
        place++;
    return place;
}

static bool add_run(comparison *all, const char *name, const look_up *looks, int count) {
    size_t length = strspn(name, GENE_SYMBOLS "-_");
    if (!length || name[length] || name[0] == '-' || length >= sizeof all->methods->name)
        return fail("a method's name is up to %zu letters, digits and dashes",
                    sizeof all->methods->name - 1);
    int place = place_of(all, name);
    if (place == MAX_COMPARED)
        return fail("at most %d methods can be compared", MAX_COMPARED);
    compared_method *method = &all->methods[place];
    all->method_count += place == all->method_count;
    memcpy(method->name, name, length + 1);
    regret_curve run = {allocate(count, sizeof *run.regrets), count};
    regrets_of_run(&all->measure, looks, count, run.regrets);
    method->runs = reallocate(method->runs, method->run_count + 1, sizeof run);
    method->runs[method->run_count++] = run;
    method->trainings = GSL_MAX(method->trainings, count);
    all->trainings = GSL_MAX(all->trainings, count);
    return true;
}

static bool read_runs(comparison *all, const csv_table *csv, const int *columns, look_up *looks) {
    const search_space *space = &all->measure.table->space;
    for (int row = 0, count = 0; row < csv->row_count; row++) {
        double training;
        genome genes;
        if (!csv_number(csv, row, columns[TRAINING], &training) ||
            !csv_number(csv, row, columns[FITNESS], &looks[count].fitness))
            return false;
        bool valid = (training == count + 1 || fail("training %d should come next", count + 1)) &&
                     genome_parse(space, csv_text(csv, row, columns[GENOME]), &genes);
        if (valid)
            looks[count++].rank = genome_rank(space, &genes);
        if (valid && (row + 1 == csv->row_count ||
                      strcmp(csv_text(csv, row + 1, columns[TRAINING]), "1") == 0)) {
            valid = add_run(all, csv_text(csv, row, columns[METHOD]), looks, count);
            count = 0;
        }
        if (!valid)
            return fail("%s, line %d: %s", csv->name, csv->rows[row].line, failure());
    }
    return csv->row_count || fail("%s holds no runs", csv->name);
}

bool comparison_add_runs(comparison *all, const char *path) {
    static const char *const names[] = {"method", "training", "genome", "fitness"};
    int columns[COLUMN_COUNT];
    csv_table csv;
    if (!csv_read(&csv, path))
        return false;
    look_up *looks = allocate(csv.row_count, sizeof *looks);
    bool valid =
        csv_find_header(&csv, names, COLUMN_COUNT, columns) && read_runs(all, &csv, columns, looks);
    free(looks);
    csv_release(&csv);
    return valid;
}

void comparison_free(comparison *all) {
    for (compared_method *method = all->methods; method < all->methods + all->method_count;
         method++) {
        for (int run = 0; run < method->run_count; run++)
            free(method->runs[run].regrets);
        free(method->runs);
    }
}

/* Each run's regret. Release the list with `free`. */
static double *regrets_after(const compared_method *method, int trainings) {
    double *regrets = allocate(method->run_count, sizeof *regrets);
    for (int run = 0; run < method->run_count; run++)
        regrets[run] = method->runs[run].regrets[GSL_MIN(trainings, method->runs[run].count) - 1];
    return regrets;
}

static description describe_after(const compared_method *method, int trainings) {
    double *regrets = regrets_after(method, trainings);
    description spread = stats_describe(regrets, method->run_count);
    free(regrets);
    return spread;
}

static int checkpoint(const comparison *all, int index) {
    return GSL_MAX(1, all->trainings >> (CHECKPOINTS - 1 - index));
}

void comparison_print_curves(const comparison *all, FILE *stream) {
    const compared_method *end = all->methods + all->method_count;
    fprintf(stream, "trainings");
    for (const compared_method *method = all->methods; method < end; method++)
        fprintf(stream, ",%s,%s low,%s high", method->name, method->name, method->name);
    for (int trainings = 1; trainings <= all->trainings; trainings++) {
        fprintf(stream, "\n%d", trainings);
        for (const compared_method *method = all->methods; method < end; method++) {
            description regret = describe_after(method, trainings);
            if (trainings > method->trainings)
                fprintf(stream, ",,,");
            else
                fprintf(stream, ",%.6g,%.6g,%.6g", regret.mean, fmax(regret.mean_interval.low, 0),
                        regret.mean_interval.high);
        }
    }
    fprintf(stream, "\n");
}

/* Holm's correction for making all these tests at once. */
static void correct_for_many(double *p_values, int count) {
    size_t order[MOST_PAIRS];
    gsl_sort_index(order, p_values, 1, count);
    double highest = 0;
    for (int place = 0; place < count; place++) {
        highest = fmax(highest, fmin(1, (count - place) * p_values[order[place]]));
        p_values[order[place]] = highest;
    }
}

static rank_sum test_pair(const compared_method *first, const compared_method *second,
                          int trainings) {
    double *firsts = regrets_after(first, trainings), *seconds = regrets_after(second, trainings);
    rank_sum test = stats_rank_sum(firsts, first->run_count, seconds, second->run_count);
    free(firsts);
    free(seconds);
    return test;
}

static void print_tests_after(const comparison *all, int trainings, FILE *stream) {
    const compared_method *end = all->methods + all->method_count, *pairs[MOST_PAIRS][2];
    rank_sum tests[MOST_PAIRS];
    double corrected[MOST_PAIRS];
    int count = 0;
    for (const compared_method *first = all->methods; first < end; first++)
        for (const compared_method *second = first + 1; second < end; second++)
            if (first->trainings >= trainings && second->trainings >= trainings) {
                pairs[count][0] = first;
                pairs[count][1] = second;
                tests[count] = test_pair(first, second, trainings);
                corrected[count] = tests[count].p;
                count++;
            }
    if (count)
        correct_for_many(corrected, count);
    for (int pair = 0; pair < count; pair++)
        fprintf(stream, "%d,%s,%s,%.4f,%.4g,%.4g\n", trainings, pairs[pair][0]->name,
                pairs[pair][1]->name, 1 - tests[pair].first_higher, tests[pair].p, corrected[pair]);
}

void comparison_print_tests(const comparison *all, FILE *stream) {
    fprintf(stream, "trainings,first,second,first_wins,p,p_holm\n");
    for (int index = 0; index < CHECKPOINTS; index++)
        print_tests_after(all, checkpoint(all, index), stream);
}

/* After how many trainings the mean regret is first at most `regret`; 0 if never. */
static int trainings_to_reach(const compared_method *method, double regret) {
    for (int trainings = 1; trainings <= method->trainings; trainings++)
        if (describe_after(method, trainings).mean <= regret)
            return trainings;
    return 0;
}

static void print_summary_row(const comparison *all, const compared_method *method, FILE *stream) {
    fprintf(stream, "| %-14s | %5d |", method->name, method->run_count);
    for (int index = 0; index < CHECKPOINTS; index++) {
        description regret = describe_after(method, checkpoint(all, index));
        if (checkpoint(all, index) > method->trainings)
            fprintf(stream, " %15s |", "");
        else
            fprintf(stream, " %7.3f ± %.3f |", regret.mean,
                    regret.mean_interval.high - regret.mean);
    }
    int middle = checkpoint(all, 1), guided = place_of(all, "guided"), needed = 0;
    if (guided < all->method_count && method != &all->methods[guided] &&
        middle <= method->trainings)
        needed = trainings_to_reach(&all->methods[guided], describe_after(method, middle).mean);
    if (needed)
        fprintf(stream, " %12d |\n", needed);
    else
        fprintf(stream, " %12s |\n", "");
}

void comparison_print_summary(const comparison *all, FILE *stream) {
    fprintf(stream,
            "Mean regret in points, with its 95%% interval. The last column gives the trainings\n"
            "that guided needs to match the method's regret after %d.\n\n| %-14s | %5s |",
            checkpoint(all, 1), "method", "runs");
    for (int index = 0; index < CHECKPOINTS; index++)
        fprintf(stream, " after %-9d |", checkpoint(all, index));
    fprintf(stream, " guided needs |\n|----------------|------:|");
    for (int index = 0; index < CHECKPOINTS; index++)
        fprintf(stream, "----------------:|");
    fprintf(stream, "-------------:|\n");
    for (int place = 0; place < all->method_count; place++)
        print_summary_row(all, &all->methods[place], stream);
}
