#include <stdio.h>
#include <string.h>

#include "base/options.h"
#include "budget/winner_speed.h"
#include "job/round.h"
#include "run/finalists.h"
#include "run/winner.h"
#include "settings/layout.h"

static const char USAGE[] =
    "finalists|winner|final\n"
    "Takes one of the steps that follow the search of the run in the current folder.\n"
    "  finalists  writes the jobs of the best few networks, and of random ones beside them\n"
    "  winner     compares the finalists' results, and writes " WINNER_FILE "\n"
    "  final      writes the job of the winner's final training; with TIME, it times that first";

/* Says nothing where the cache had every result. */
static void write_round(const run_context *run, training_rows list, const char *folder) {
    round_progress round;
    must(training_rows_write_round(run, &list, folder));
    if (round_read_progress(folder, &round) && round.jobs && list.rows->role != AS_LISTED) {
        const training_spec *first = &list.rows->spec;
        if (list.rows->role == AS_FINAL)
            fprintf(stderr, "final training of %s", first->genome.text);
        else
            fprintf(stderr, "%d trainings of finalists and random networks", round.jobs);
        fprintf(stderr, ": %g epochs of %d images\n", first->epochs, first->images);
    }
    training_rows_free(&list);
}

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    const char *step = arguments.count == 1 ? arguments.values[0] : "";
    const bool finalists = strcmp(step, "finalists") == 0, final = strcmp(step, "final") == 0;
    if (!finalists && !final && strcmp(step, "winner") != 0)
        die_usage("give finalists, winner or final; see --help");

    run_context run;
    must(run_open(&run));
    search_history history = history_read(&run);
    if (finalists) {
        write_round(&run, finalists_rows(&run, &history), FINALISTS_FOLDER);
    } else if (final) {
        genome_text winner;
        must(winner_find(&run, &history, &winner) &&
             (!run_makes_model(&run) || winner_speed_measure(&run, winner.text)));
        write_round(&run, winner_final_rows(&run, &history, &winner), FINAL_FOLDER);
    } else {
        must(winner_choose(&run, &history));
    }
    history_free(&history);
    return 0;
}
