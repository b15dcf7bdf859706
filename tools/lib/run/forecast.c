#include "run/forecast.h"

#include "base/cores.h"
#include "budget/estimate.h"
#include "run/stopping.h"
#include "settings/layout.h"

constexpr double THREAD_EFFICIENCY = 0.85;

static double round_left(const round_progress *round, double each, int workers) {
    if (round->left <= 0)
        return 0;
    const double side_by_side = fmin(workers, ceil(round->jobs - round->done));
    return round->left * (isnan(round->seconds) ? each : round->seconds) / side_by_side;
}

static double moves_of_iteration(const run_context *run) {
    return (double)run->setting.flock * run->method_count;
}

/* Of the iterations after the one that is running. */
static double later_trainings(const run_context *run, const search_history *history, int running) {
    const run_settings *settings = &run->setting;
    const double iterations = (double)settings->iterations - history->iterations + !running;
    /* The first iteration of several methods is one flock, and says nothing of their repeats. */
    const double new_share = history->iterations > 1 ? history->new_share : 1;
    return fmax(0, fmin(iterations * moves_of_iteration(run) * new_share,
                        (double)settings->trainings - history->all.trainings - running));
}

static double pixels_seen(training_spec spec) {
    return spec.epochs * spec.images * pow(spec.image_size, 2);
}

/* The final training, in candidates' trainings. */
static double final_length(const run_context *run) {
    if (!run_makes_model(run))
        return 0;
    const double threads = run->setting.threads != UNSET || run->setting.backend == BACKEND_CUDA
                               ? 1
                               : fmax(1, THREAD_EFFICIENCY * usable_cores());
    return pixels_seen(run_final_spec(run, "")) / pixels_seen(run_candidate_spec(run, "")) /
           threads;
}

static double search_left(const run_context *run, const search_history *history,
                          const forecast *now, double each, int workers) {
    const double later = later_trainings(run, history, now->round.jobs);
    if (run->setting.table)
        return later * history->wall_seconds / history->all.trainings;
    const int finalists = run_finalist_trainings(run);
    const double searched = history->all.trainings + now->round.jobs + later;
    const double finalists_length = finalists ? finalists * run_finalist_factor(run, searched) : 0;
    const double side_by_side = fmin(workers, moves_of_iteration(run));
    return round_left(&now->round, each, workers) +
           each * ((later + finalists_length) / side_by_side + final_length(run));
}

forecast forecast_run(const run_context *run, const search_history *history, int workers) {
    forecast now = {.phase = PHASE_SEARCH};
    if (run_is_search(run) && !stop_reason(run, history)) {
        round_read_progress(path_of(ITERATION_FOLDER, history->iterations).text, &now.round);
    } else {
        now.phase = round_read_progress(FINAL_FOLDER, &now.round) ? PHASE_FINAL : PHASE_FINALISTS;
        if (now.phase == PHASE_FINALISTS)
            round_read_progress(FINALISTS_FOLDER, &now.round);
    }

    const bool timed = !isnan(run->setting.time);
    const double each =
        history->iterations ? history->all.seconds / history->all.trainings : now.round.seconds;
    if (now.phase == PHASE_FINAL)
        now.seconds_left = round_left(&now.round, NAN, 1);
    else if (timed && isnan(run->setting.final_epochs))
        now.seconds_left = budget_total_seconds(run) - history->planned_seconds;
    else if (now.phase == PHASE_FINALISTS)
        now.seconds_left = round_left(&now.round, NAN, workers) +
                           (run_is_search(run) ? each * final_length(run) : 0);
    else if (timed)
        now.seconds_left =
            budget_search_seconds(run) - history->planned_seconds + each * final_length(run);
    else
        now.seconds_left = search_left(run, history, &now, each, workers);
    return now;
}
