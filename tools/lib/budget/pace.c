#include "budget/pace.h"

#include <stdlib.h>

#include "base/memory.h"
#include "budget/winner_speed.h"
#include "job/round.h"
#include "run/ending.h"

double pace_of_round(const run_context *run, const cJSON *rows) {
    training_spec *specs = allocate(cJSON_GetArraySize(rows), sizeof *specs);
    int count = 0;
    for (const cJSON *row = rows->child; row; row = row->next)
        specs[count++] =
            (training_spec){genome_text_of(field_text(row, "genome")), field_integer(row, "seed"),
                            field_number(row, "epochs"), field_integer(row, "images"),
                            field_integer(row, "image_size")};
    const double seconds = estimate_round_seconds(run, specs, count);
    free(specs);
    return seconds;
}

double pace_of_candidates(const run_context *run, const cJSON *const *networks, int count) {
    training_spec *specs = allocate(count, sizeof *specs);
    for (int i = 0; i < count; i++)
        specs[i] = run_candidate_spec(run, field_text(networks[i], "canonical"));
    const double seconds = estimate_iteration_seconds(run, specs, count);
    free(specs);
    return seconds;
}

double pace_epochs_within(const run_context *run, const cJSON *row, double seconds) {
    return winner_training(run, field_text(row, "genome"), seconds).epochs;
}

bool pace_measure_winner(const run_context *run, const search_history *history) {
    if (!run->setting.time_budget.workers || !run_makes_model(run))
        return true;
    cJSON *contest = ending_contest(run, history);
    cJSON *final = round_collect_rows(run, contest) ? ending_final(run, history, contest) : nullptr;
    return final && winner_speed_measure(run, field_text(final->child, "genome"));
}
