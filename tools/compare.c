#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "search/comparison.h"

static const char USAGE[] =
    "TABLE RUNS...\n"
    "Prints each method's mean regret, from the runs that `replay` made on a table.\n"
    "With --folder, also writes that as summary.md, regret.csv with the mean and its interval\n"
    "after every training, and tests.csv with a rank-sum test for each pair of methods.";

static void write_part(const comparison *all, const char *folder, const char *name,
                       void (*print)(const comparison *, FILE *)) {
    char *path = text_format("%s/%s", folder, name);
    output out;
    must(output_open(&out, path));
    print(all, out.stream);
    must(output_commit(&out));
    free(path);
}

int main(int argc, char **argv) {
    const char *objective = "accuracy", *folder = nullptr, *output_path = nullptr;
    bool log_size = false;
    const option options[] = {
        {"objective", "NAME", "accuracy, or pareto for the front's hypervolume",
         .text = &objective},
        {"log-size", nullptr, "measure a front with parameters on a log scale", .flag = &log_size},
        {"folder", "DIR", "where to write the three files", .text = &folder},
        {"output", "FILE", "where to print the summary", .text = &output_path},
        {0},
    };
    operands files = options_parse(argc, argv, USAGE, options);
    if (files.count < 2)
        die_usage("give a table and at least one file of runs");
    regret_kind kind = REGRET_ACCURACY;
    if (strcmp(objective, "pareto") == 0)
        kind = log_size ? REGRET_LOG_FRONT : REGRET_FRONT;
    else if (strcmp(objective, "accuracy") != 0 || log_size)
        die_usage("--objective is accuracy or pareto, and --log-size goes with pareto");

    fitness_table table;
    comparison all = {0};
    must(table_read(files.values[0], &table) && yardstick_make(&all.measure, &table, kind));
    for (int index = 1; index < files.count; index++)
        must(comparison_add_runs(&all, files.values[index]));
    if (folder) {
        write_part(&all, folder, "regret.csv", comparison_print_curves);
        write_part(&all, folder, "tests.csv", comparison_print_tests);
        write_part(&all, folder, "summary.md", comparison_print_summary);
    }
    output out;
    must(output_open(&out, output_path));
    comparison_print_summary(&all, out.stream);
    must(output_commit(&out));
    comparison_free(&all);
    table_free(&table);
    return EXIT_SUCCESS;
}
