#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "paper/study.h"
#include "paper/tables.h"

static const char USAGE[] =
    "NAME RUN...\n"
    "Writes a table as CSV, Markdown or LaTeX. RUN is a search's folder, or one under results/.\n"
    "  5 to 14 RUN     the paper's table of that number, with ours beside it\n"
    "  11 RUN...       the best network of each run\n"
    "  runs RUN...     what each run did and cost\n"
    "  claims RUN...   the paper's claims, each with a verdict\n"
    "  fitness RUN     the fitness study";

static const struct {
    const char *name;
    bool (*of_one)(sheet *table, const record *run);
    bool (*of_many)(sheet *table, const record *runs, int count);
} TABLES[] = {
    {"5", table_5, nullptr},
    {"6", table_6, nullptr},
    {"7", table_7, nullptr},
    {"8", table_8, nullptr},
    {"9", table_9, nullptr},
    {"10", table_10, nullptr},
    {"11", nullptr, table_11},
    {"12", table_12, nullptr},
    {"13", table_13, nullptr},
    {"14", table_14, nullptr},
    {"runs", nullptr, table_runs},
    {"claims", nullptr, table_claims},
    {"fitness", table_fitness, nullptr},
};

static int table_named(const char *name) {
    for (int i = 0; i < COUNT_OF(TABLES); i++)
        if (strcmp(name, TABLES[i].name) == 0)
            return i;
    die_usage("there is no table '%s'; --help lists them", name);
}

int main(int argc, char **argv) {
    const char *path = nullptr;
    const option options[] = {
        {"output", "FILE", "ending in .csv, .md or .tex; else Markdown on standard output",
         .text = &path},
        {0},
    };
    operands given = options_parse(argc, argv, USAGE, options);
    if (given.count < 2)
        die_usage("name a table and a run; --help lists the tables");
    int chosen = table_named(given.values[0]), count = given.count - 1;
    if (TABLES[chosen].of_one && count > 1)
        die_usage("table %s takes one run", given.values[0]);

    const char *goal = TABLES[chosen].of_one == table_fitness ? "trainings" : "search";
    record *runs = records_read(given.values + 1, count, goal);
    must(runs != nullptr);
    sheet table = {0};
    must(TABLES[chosen].of_one ? TABLES[chosen].of_one(&table, runs)
                               : TABLES[chosen].of_many(&table, runs, count));
    must(sheet_write(&table, path));
    sheet_release(&table);
    records_release(runs, count);
    return EXIT_SUCCESS;
}
