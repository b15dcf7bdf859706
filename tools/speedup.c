#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "budget/schedule.h"

static const char USAGE[] =
    "TRAININGS_CSV\n"
    "Replays a search's training times on 1 to 100 workers, and prints the speed-up as a Markdown\n"
    "table. An iteration starts its largest networks first, and waits for its slowest.";

static const int WORKERS[] = {1, 2, 4, 8, 10, 16, 20, 32, 50, 64, 100};

int main(int argc, char **argv) {
    const char *destination = nullptr;
    const option options[] = {{"output", "FILE", "write here", .text = &destination}, {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1)
        die_usage("give one run's trainings.csv; see --help");
    schedule recorded;
    output out;
    must(schedule_from_trainings(arguments.values[0], &recorded) && output_open(&out, destination));

    const double alone = schedule_seconds(&recorded, 1);
    fprintf(out.stream, "| workers | seconds | speed-up | busy |\n|---:|---:|---:|---:|\n");
    for (int i = 0; i < COUNT_OF(WORKERS); i++) {
        const double seconds = schedule_seconds(&recorded, WORKERS[i]);
        fprintf(out.stream, "| %d | %.0f | %.1fx | %.0f%% |\n", WORKERS[i], seconds,
                alone / seconds, 100 * alone / seconds / WORKERS[i]);
    }
    must(output_commit(&out));
    free(recorded.jobs);
    return 0;
}
