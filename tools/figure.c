#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "paper/figures.h"
#include "paper/study.h"
#include "report/figures.h"

static const char USAGE[] =
    "NAME [RUN | FILE | GENOME...]\n"
    "Draws a figure as SVG or PDF. RUN is a search's folder, or one under results/.\n"
    "  4 GENOME...    the networks of these genomes\n"
    "  7              the flight range\n"
    "  8 to 13 RUN    the paper's figure of that number; 10 to 13 need its four methods\n"
    "  flocks RUN     each method's flock over the iterations\n"
    "  progress RUN   every network tried, and the best so far\n"
    "  front RUN      error against size\n"
    "  winner RUN     the winning network\n"
    "  fitness RUN    the fitness study\n"
    "  regret FILE    the regret.csv that `compare` writes";

static const struct {
    const char *name;
    bool (*draw)(picture *drawing, const record *run);
} OF_A_RUN[] = {
    {"8", figure_8},
    {"9", figure_9},
    {"10", figure_10},
    {"11", figure_11},
    {"12", figure_12},
    {"13", figure_13},
    {"flocks", figure_flocks},
    {"front", figure_front},
    {"progress", figure_progress},
    {"winner", figure_winner},
    {"fitness", figure_fitness},
};

static bool draw(picture *drawing, const char *name, char *const *inputs, int count) {
    if (strcmp(name, "4") == 0 && count > 0)
        return figure_4(drawing, (const char *const *)inputs, count);
    if (strcmp(name, "7") == 0 && count == 0)
        return figure_7(drawing);
    if (strcmp(name, "regret") == 0 && count == 1)
        return figure_regret(drawing, inputs[0]);
    for (int i = 0; i < COUNT_OF(OF_A_RUN); i++)
        if (strcmp(name, OF_A_RUN[i].name) == 0 && count == 1) {
            record *run = records_read(inputs, 1,
                                       OF_A_RUN[i].draw == figure_fitness ? "trainings" : "search");
            must(run != nullptr);
            bool drawn = OF_A_RUN[i].draw(drawing, run);
            records_release(run, 1);
            return drawn;
        }
    die_usage("no figure '%s' takes %d further arguments; --help lists the figures", name, count);
}

int main(int argc, char **argv) {
    const char *path = nullptr;
    const option options[] = {
        {"output", "FILE", "ending in .svg or .pdf; else SVG on standard output", .text = &path},
        {0},
    };
    operands given = options_parse(argc, argv, USAGE, options);
    picture drawing = {0};
    if (given.count == 0)
        die_usage("name a figure; --help lists them");
    if (!picture_format_of(path, &drawing.format))
        die_usage("%s", failure());
    must(draw(&drawing, given.values[0], given.values + 1, given.count - 1));
    must(file_write(path, drawing.bytes, drawing.size));
    picture_release(&drawing);
    return EXIT_SUCCESS;
}
