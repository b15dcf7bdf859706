#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "run/results.h"
#include "settings/layout.h"

static const char USAGE[] =
    "NAME\n"
    "Makes one of the files of the finished run in the current folder: summary.json,\n"
    "trainings.csv, front.csv, predictions.csv or model.safetensors.";

static const struct {
    const char *name;
    bool (*write)(const run_results *results, const char *path);
} FILES[] = {
    {SUMMARY_FILE, results_write_summary},      {"trainings.csv", results_write_trainings},
    {"front.csv", results_write_front},         {"predictions.csv", results_write_predictions},
    {"model.safetensors", results_write_model},
};

int main(int argc, char **argv) {
    const char *output = nullptr;
    const option options[] = {{"output", "FILE", "write it here", .text = &output}, {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    for (int i = 0; arguments.count == 1 && i < COUNT_OF(FILES); i++) {
        if (strcmp(arguments.values[0], FILES[i].name) != 0)
            continue;
        run_context run;
        run_results results;
        must(run_open(&run) && results_read(&results, &run) && FILES[i].write(&results, output));
        results_free(&results);
        return 0;
    }
    die_usage("name one of a run's files; see --help");
}
