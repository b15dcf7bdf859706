#include <stdlib.h>

#include "base/options.h"
#include "report/page.h"

static const char USAGE[] =
    "RUN\n"
    "Writes a finished run's report as one HTML file. Without gnuplot or Graphviz it leaves out\n"
    "their drawings, and says so.";

int main(int argc, char **argv) {
    const char *path = nullptr;
    const option options[] = {
        {"output", "FILE", "where to write the page", .text = &path},
        {0},
    };
    operands folders = options_parse(argc, argv, USAGE, options);
    if (folders.count != 1)
        die_usage("give one run's folder");
    record run;
    must(record_read(&run, folders.values[0]));
    must(page_write(&run, path));
    record_release(&run);
    return EXIT_SUCCESS;
}
