#include <stdio.h>
#include <string.h>

#include "base/options.h"
#include "job/round.h"
#include "run/ending.h"

static const char USAGE[] =
    "finalists|final\n"
    "Writes the jobs that follow the search of the run in the current folder, and their list:\n"
    "the finalists with the random networks beside them, or then the winner's final training.";

static void announce(const char *folder, const cJSON *rows) {
    round_progress round;
    const cJSON *first = rows->child;
    if (!round_read_progress(folder, &round) || !round.jobs || field_is(first, "role", "listed"))
        return;
    if (field_is(first, "role", "final"))
        fprintf(stderr, "final training of %s", field_text(first, "genome"));
    else
        fprintf(stderr, "%d trainings of finalists and random networks", round.jobs);
    fprintf(stderr, ": %g epochs of %d images\n", field_number(first, "epochs"),
            field_integer(first, "images"));
}

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    const bool final = arguments.count == 1 && strcmp(arguments.values[0], "final") == 0;
    if (!final && (arguments.count != 1 || strcmp(arguments.values[0], "finalists") != 0))
        die_usage("give finalists or final; see --help");

    run_context run;
    must(run_open(&run));
    const search_history history = history_read(&run);
    cJSON *rows = ending_contest(&run, &history);
    if (final) {
        must(round_collect_rows(&run, rows));
        rows = ending_final(&run, &history, rows);
    }
    const char *folder = final ? FINAL_FOLDER : CONTEST_FOLDER;
    must(round_write_rows(&run, folder, rows));
    announce(folder, rows);
    return 0;
}
