#include "run/forecast.h"

#include "base/cores.h"
#include "budget/pace.h"
#include "run/ending.h"
#include "run/stopping.h"

static const double THREAD_EFFICIENCY = 0.85;

static double round_left(const round_progress *round, double each, int workers) {
    if (round->left <= 0)
        return 0;
    const double side_by_side = fmin(workers, ceil(round->jobs - round->done));
    return round->left * (isnan(round->seconds) ? each : round->seconds) / side_by_side;
}

/* Of the iterations after the one that is running. */
static double later_trainings(const run_context *run, const search_history *history, int running) {
    const double moves = run_number(run, "FLOCK") * run->method_count;
    const double iterations = run_number(run, "ITERATIONS") - history->iterations + !running;
    /* The first iteration of several methods is one flock, and says nothing of their repeats. */
    const double new_share = history->iterations > 1 ? history->new_share : 1;
    return fmax(0, fmin(iterations * moves * new_share,
                        run_number(run, "TRAININGS") - history->all.trainings - running));
}

static double pixels_seen(const cJSON *row) {
    return field_number(row, "epochs") * field_number(row, "images") *
           pow(field_number(row, "image_size"), 2);
}

/* The final training, in candidates' trainings. */
static double final_length(const run_context *run) {
    if (!run_makes_model(run))
        return 0;
    cJSON *candidate = row_for(run, "candidate", ""), *final = ending_final_row(run, "", NAN);
    const double threads = run_has(run, "THREADS") || field_is(run->settings, "BACKEND", "cuda")
                               ? 1
                               : fmax(1, THREAD_EFFICIENCY * usable_cores());
    const double length = pixels_seen(final) / pixels_seen(candidate) / threads;
    cJSON_Delete(candidate);
    cJSON_Delete(final);
    return length;
}

static double search_left(const run_context *run, const search_history *history,
                          const forecast *now, double each, int workers) {
    const double later = later_trainings(run, history, now->round.jobs);
    if (run_has(run, "TABLE"))
        return later * history->wall_seconds / history->all.trainings;
    const double contest =
        ending_contest_work(run, history->all.trainings + now->round.jobs + later);
    const double side_by_side = fmin(workers, run_number(run, "FLOCK") * run->method_count);
    return round_left(&now->round, each, workers) +
           each * ((later + contest) / side_by_side + final_length(run));
}

forecast forecast_run(const run_context *run, const search_history *history, int workers) {
    forecast now = {.phase = PHASE_SEARCH};
    if (run_is_search(run) && !stop_reason(run, history)) {
        round_read_progress(path_of(ITERATION_FOLDER, history->iterations).text, &now.round);
    } else {
        now.phase = round_read_progress(FINAL_FOLDER, &now.round) ? PHASE_FINAL : PHASE_CONTEST;
        if (now.phase == PHASE_CONTEST)
            round_read_progress(CONTEST_FOLDER, &now.round);
    }

    const double each =
        history->iterations ? history->all.seconds / history->all.trainings : now.round.seconds;
    if (now.phase == PHASE_FINAL)
        now.seconds_left = round_left(&now.round, NAN, 1);
    else if (run_has(run, "TIME") && !run_has(run, "FINAL_EPOCHS"))
        now.seconds_left = pace_total_seconds(run) - history->planned_seconds;
    else if (now.phase == PHASE_CONTEST)
        now.seconds_left = round_left(&now.round, NAN, workers) +
                           (run_is_search(run) ? each * final_length(run) : 0);
    else if (run_has(run, "TIME"))
        now.seconds_left =
            pace_search_seconds(run) - history->planned_seconds + each * final_length(run);
    else
        now.seconds_left = search_left(run, history, &now, each, workers);
    return now;
}
