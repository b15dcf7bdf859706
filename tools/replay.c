#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "search/method.h"
#include "search/replay.h"

static const char USAGE[] =
    "TABLE\n"
    "Runs search methods on a table of genome,accuracy over many seeds, with the moves that\n"
    "`make search TABLE=...` makes. Prints CSV: a row for each different genome that a run tries.";

typedef struct {
    search_settings settings; /* a flock of 0 is each method's own */
    int first_seed, seeds, trainings;
    double noise;
} request;

static bool replay_method(const fitness_table *table, const request *asked,
                          const search_method *method, FILE *stream) {
    search_settings settings = asked->settings;
    settings.method = method;
    settings.flock = settings.flock ? settings.flock : method_default_flock(method);
    look_up *looks = allocate(asked->trainings, sizeof *looks);
    int count = 0;
    for (int seed = asked->first_seed; count >= 0 && seed - asked->first_seed < asked->seeds;
         seed++) {
        settings.seed = (uint64_t)seed;
        count = replay_search(table, &settings, asked->noise / 100, asked->trainings, looks);
        for (int index = 0; index < count; index++) {
            genome genes = genome_of_rank(&table->space, looks[index].rank);
            fprintf(stream, "%s,%d,%d,%s,%.15g\n", method_name(method), seed, index + 1,
                    genome_print(&table->space, &genes).text, looks[index].fitness);
        }
    }
    free(looks);
    return count >= 0;
}

/* Bit i stands for `method_at(i)`. "all" is every method that serves the objective. */
static unsigned parse_methods(const char *names, bool pareto) {
    char *copy = text_format("%s", names), *rest = copy;
    unsigned wanted = 0;
    while (rest) {
        const char *name = strsep(&rest, ",");
        bool all = strcmp(name, "all") == 0;
        if (!all && !method_named(name))
            die_usage("%s", failure());
        for (int index = 0; method_at(index); index++)
            if (all ? !pareto || method_at(index)->serves_pareto
                    : method_at(index) == method_named(name))
                wanted |= 1U << index;
    }
    free(copy);
    return wanted;
}

static void check_range(const char *name, double value, int lowest, int highest) {
    if (value < lowest || value > highest)
        die_usage("--%s must be from %d to %d", name, lowest, highest);
}

int main(int argc, char **argv) {
    request asked = {.first_seed = 1, .seeds = 200, .trainings = 200};
    const char *names = "all", *objective = "accuracy", *output_path = nullptr;
    const option options[] = {
        {"methods", "A,B...", "the methods to run (all)", .text = &names},
        {"objective", "NAME", "accuracy, or pareto for error against size", .text = &objective},
        {"seeds", "N", "runs of each method (200)", .integer = &asked.seeds},
        {"first-seed", "N", "the first run's seed (1)", .integer = &asked.first_seed},
        {"trainings", "N", "different genomes in a run (200)", .integer = &asked.trainings},
        {"flock", "N", "crows (each method's default)", .integer = &asked.settings.flock},
        {"noise", "POINTS", "deviation of normal noise in a look-up (0)", .number = &asked.noise},
        {"output", "FILE", "where to write the CSV", .text = &output_path},
        {0},
    };
    operands files = options_parse(argc, argv, USAGE, options);
    if (files.count != 1)
        die_usage("give one table");
    asked.settings.pareto = strcmp(objective, "pareto") == 0;
    if (!asked.settings.pareto && strcmp(objective, "accuracy") != 0)
        die_usage("--objective is accuracy or pareto, not '%s'", objective);
    check_range("seeds", asked.seeds, 1, MAX_REPLAY_SEEDS);
    check_range("first-seed", asked.first_seed, 0, MAX_SEED);
    check_range("trainings", asked.trainings, 1, MAX_TRAININGS);
    check_range("noise", asked.noise, 0, 100);
    unsigned wanted = parse_methods(names, asked.settings.pareto);

    fitness_table table;
    must(table_read(files.values[0], &table));
    asked.settings.space = &table.space;
    output out;
    must(output_open(&out, output_path));
    fprintf(out.stream, "method,seed,training,genome,fitness\n");
    bool valid = true;
    for (int index = 0; valid && method_at(index); index++)
        if (wanted >> index & 1)
            valid = replay_method(&table, &asked, method_at(index), out.stream);
    if (!valid)
        output_abandon(&out);
    must(valid && output_commit(&out));
    table_free(&table);
    return EXIT_SUCCESS;
}
