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
    "  fitness RUN     the fitness study\n"
    "  pairs RUN       the pairs of one of Table 14's tests, for `wilcoxon`";

static const struct {
    const char *name;
    bool (*fill)(text_table *table, const record *run);
} OF_ONE_RUN[] = {
    {"5", table_5},   {"6", table_6},   {"7", table_7},
    {"8", table_8},   {"9", table_9},   {"10", table_10},
    {"12", table_12}, {"13", table_13}, {"fitness", table_fitness},
};

static const struct {
    const char *name;
    bool (*fill)(text_table *table, const record *runs, int count);
} OF_MANY_RUNS[] = {{"11", table_11}, {"runs", table_runs}, {"claims", table_claims}};

typedef struct {
    const char *name, *pairs_of, *test_folder;
} request;

static bool fill(text_table *table, const request *asked, const record *runs, int count) {
    for (int i = 0; i < COUNT_OF(OF_MANY_RUNS); i++)
        if (strcmp(asked->name, OF_MANY_RUNS[i].name) == 0)
            return OF_MANY_RUNS[i].fill(table, runs, count);
    for (int i = 0; count == 1 && i < COUNT_OF(OF_ONE_RUN); i++)
        if (strcmp(asked->name, OF_ONE_RUN[i].name) == 0)
            return OF_ONE_RUN[i].fill(table, runs);
    if (count == 1 && strcmp(asked->name, "pairs") == 0)
        return table_pairs(table, runs, asked->pairs_of);
    if (count == 1 && strcmp(asked->name, "14") == 0)
        return table_14(table, runs, asked->test_folder);
    die_usage("no table '%s' takes %s; --help lists the tables", asked->name,
              counted(count, "run").text);
}

int main(int argc, char **argv) {
    const char *path = nullptr;
    request asked = {.pairs_of = "bcsa.top-1"};
    const option options[] = {
        {"output", "FILE", "ending in .csv, .md or .tex; else Markdown on standard output",
         .text = &path},
        {"pairs-of", "TEST", "the later method and top-1 or per-output (bcsa.top-1)",
         .text = &asked.pairs_of},
        {"tests", "DIR", "take Table 14's tests from wilcoxon's TEST.json files there",
         .text = &asked.test_folder},
        {0},
    };
    operands given = options_parse(argc, argv, USAGE, options);
    if (given.count < 2)
        die_usage("name a table and a run; --help lists the tables");
    asked.name = given.values[0];
    const int count = given.count - 1;
    const char *goal = strcmp(asked.name, "fitness") == 0 ? "trainings" : "search";
    record *runs = records_read(given.values + 1, count, goal);
    must(runs != nullptr);
    text_table table = {0};
    must(fill(&table, &asked, runs, count));
    must(text_table_write(&table, path));
    text_table_release(&table);
    records_release(runs, count);
    return EXIT_SUCCESS;
}
