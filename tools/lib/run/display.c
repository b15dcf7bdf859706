#include "run/display.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/options.h"
#include "run/closing_lines.h"
#include "run/folder.h"
#include "run/stopping.h"
#include "settings/layout.h"

constexpr int BAR_WIDTH = 20;
constexpr int SECONDS_TO_SETTLE = 5;
constexpr int DAY = 86400;
constexpr int FAILURES_SHOWN = 5;

typedef struct {
    char text[64];
} phrase;

static phrase duration(double seconds) {
    phrase said = {"?"};
    const long whole = isfinite(seconds) ? lround(fmax(0, seconds)) : -1;
    if (whole >= 2L * DAY)
        snprintf(said.text, sizeof said.text, "%.1f days", seconds / DAY);
    else if (whole >= 3600)
        snprintf(said.text, sizeof said.text, "%ldh %02ldm", whole / 3600, whole / 60 % 60);
    else if (whole >= 60)
        snprintf(said.text, sizeof said.text, "%ldm %02lds", whole / 60, whole % 60);
    else if (whole >= 0)
        snprintf(said.text, sizeof said.text, "%lds", whole);
    return said;
}

static phrase fitness_text(double fitness) {
    phrase said = {"  none"};
    if (isfinite(fitness))
        snprintf(said.text, sizeof said.text, "%.4f", fitness);
    return said;
}

static phrase iteration_name(const run_context *run, int iteration) {
    phrase said;
    if (run->setting.iterations != UNSET)
        snprintf(said.text, sizeof said.text, "iteration %2d/%d", iteration,
                 run->setting.iterations);
    else
        snprintf(said.text, sizeof said.text, "iteration %2d", iteration);
    return said;
}

static phrase phase_name(const run_context *run, const search_history *history, run_phase phase) {
    if (phase == PHASE_SEARCH)
        return iteration_name(run, history->iterations);
    if (phase == PHASE_FINAL)
        return (phrase){"final training"};
    return run_is_search(run) ? (phrase){"finalists"} : (phrase){"trainings"};
}

void display_opening(const display *screen) {
    const run_context *run = screen->run;
    for (int m = 0; m < run->method_count; m++)
        fprintf(stderr, "%s,", method_name(run->searches[m].method));
    if (run_is_search(run))
        fprintf(stderr, " flock %d, ", run->setting.flock);
    if (run_trains(run))
        fprintf(stderr, "%s (%dx%dx%d, %d classes), back end %s in %s, ", run->setting.data.name,
                run->frame.input.height, run->frame.input.width, run->frame.input.channels,
                run->frame.classes, BACKEND_NAMES[run->setting.backend],
                PRECISION_NAMES[run->setting.precision]);
    else
        fprintf(stderr, "%s, ", run->setting.table ? run->setting.data.name : "your command");
    fprintf(stderr, "%d at a time\n", screen->workers);
    if (run->setting.metric == METRIC_BALANCED)
        fputs("each class counts the same: training and scores are balanced\n", stderr);
    if (screen->history->iterations && !stop_reason(run, screen->history))
        fprintf(stderr, "going on from iteration %d\n", screen->history->iterations);
}

void display_clear_bar(display *screen) {
    if (screen->bar_shown)
        fputs("\r\033[K", stderr);
    screen->bar_shown = false;
}

static void foretell(display *screen, const forecast *now) {
    if (screen->foretold || !isfinite(now->seconds_left) || screen->run->setting.table)
        return;
    screen->foretold = true;
    display_clear_bar(screen);
    const bool may_repeat = now->phase == PHASE_SEARCH &&
                            screen->run->setting.iterations != UNSET &&
                            isnan(screen->run->setting.time);
    fprintf(stderr, "this will take about %s on this machine%s\n",
            duration(clock_seconds() - screen->started + now->seconds_left).text,
            may_repeat ? ", less as networks repeat" : "");
    if (now->seconds_left > DAY && run_is_search(screen->run))
        fprintf(stderr, "that is over a day; for less, try %s\n",
                screen->run->setting.budget == BUDGET_PAPER ? "BUDGET=laptop" : "TIME=2h");
}

void display_tick(void *context) {
    display *screen = context;
    const bool terminal = isatty(STDERR_FILENO);
    if (screen->foretold && !terminal)
        return;
    const forecast now = forecast_run(screen->run, screen->history, screen->workers);
    if (clock_seconds() - screen->started > SECONDS_TO_SETTLE)
        foretell(screen, &now);
    if (!terminal || !now.round.jobs)
        return;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < BAR_WIDTH * now.round.done / now.round.jobs ? '#' : '.';
    /* The cursor goes back, so that a tool's message overwrites the bar. */
    fprintf(stderr, "\r%s [%s] %.1f of %d, %s left\033[K\r",
            phase_name(screen->run, screen->history, now.phase).text, bar, now.round.done,
            now.round.jobs, duration(now.seconds_left).text);
    screen->bar_shown = true;
}

void display_iteration(display *screen) {
    const run_context *run = screen->run;
    const search_history *history = screen->history;
    double sum = 0;
    const int rows = history->moves.count - history->latest_first_row;
    int failed = 0;
    for (int i = history->latest_first_row; i < history->moves.count; i++)
        if (isnan(history->moves.rows[i].fitness))
            failed++;
        else
            sum += history->moves.rows[i].fitness;
    round_progress round;
    round_read_progress(path_of(ITERATION_FOLDER, history->iterations - 1).text, &round);
    const int trained = run->setting.table ? history->latest_trainings : round.jobs;
    const forecast now = forecast_run(run, history, screen->workers);
    display_clear_bar(screen);
    fprintf(stderr, "%s  best %s  mean %s  %2d new trainings  %2d cache hits",
            iteration_name(run, history->iterations - 1).text,
            fitness_text(row_fitness(history_best(history, &history->all))).text,
            fitness_text(failed < rows ? sum / (rows - failed) : NAN).text, trained,
            rows - trained);
    if (failed)
        fprintf(stderr, "  %d failed", failed);
    fprintf(stderr, "  %s left\n", duration(now.seconds_left).text);
    foretell(screen, &now);
}

/* In single quotes where the shell would not take it as it is. */
static void put_quoted(FILE *stream, const char *text) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const char *quote = text[strspn(text, PLAIN)] ? "'" : "";
    fputs(quote, stream);
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stream);
        else
            fputc(*text, stream);
    fputs(quote, stream);
}

/* A run does not remember where it works, and must not go on at a cluster's login node. */
static void put_placement(FILE *stream, const run_settings *settings) {
    const char *launcher =
        settings->launcher == LAUNCHER_SLURM ? LAUNCHER_NAMES[LAUNCHER_SLURM] : nullptr;
    const char *const given[][2] = {
        {"LAUNCHER", launcher}, {"SLURM_FLAGS", settings->slurm_flags}, {"GPUS", settings->gpus}};
    for (int i = 0; i < COUNT_OF(given); i++)
        if (given[i][1]) {
            fprintf(stream, " %s=", given[i][0]);
            put_quoted(stream, given[i][1]);
        }
}

/* An experiment goes on as a search: its own target would bring back what the user overrode. */
char *display_resume_command(const run_settings *settings, const char *folder) {
    char *command;
    size_t size;
    FILE *stream = open_memstream(&command, &size);
    if (!stream)
        die("out of memory");
    fprintf(stream, "%s %s OUT=", front_command(), GOAL_NAMES[settings->goal]);
    put_quoted(stream, folder);
    put_placement(stream, settings);
    fclose(stream);
    return command;
}

static void print_search_so_far(const search_history *history) {
    printf("%-20s %d iterations, %d evaluations, %d trainings, %d failures\n", "so far",
           history->iterations, history->all.evaluations, history->all.trainings,
           history->failures);
    const history_row *best = history_best(history, &history->all);
    if (best)
        printf("%-20s %s, fitness %.4f\n", "best", best->canonical, best->fitness);
    for (int i = 0, shown = 0; i < history->all.trainings && shown < FAILURES_SHOWN; i++) {
        const history_row *row = history_network(history, i);
        if (*row->outcome.failure && ++shown)
            printf("%-20s %s: %s\n", "failed", row->canonical, row->outcome.failure);
    }
}

/* Between two rounds no training is listed, and until one has shown its pace no time is known. */
static void print_state(const run_context *run, const search_history *history, bool running) {
    const forecast now = forecast_run(run, history, folder_workers());
    printf("%-20s %s, at %s", "state", running ? "running" : "stopped",
           phase_name(run, history, now.phase).text);
    if (now.round.jobs)
        printf(": %.1f of %d trainings", now.round.done, now.round.jobs);
    putchar('\n');
    if (isfinite(now.seconds_left))
        printf("%-20s %s\n", "time left", duration(now.seconds_left).text);
}

bool display_status(const run_context *run, const char *folder) {
    search_history history = history_read(run);
    const bool finished = folder_is_finished(run, &history), running = lock_is_held(LOCK_FILE);
    if (finished)
        printf("%-20s finished\n", "state");
    else
        print_state(run, &history, running);
    if (run_is_search(run))
        print_search_so_far(&history);
    if (!finished && !running) {
        char *command = display_resume_command(&run->setting, folder);
        printf("%-20s %s\n", "to go on", command);
        free(command);
    }
    history_free(&history);
    return !finished || closing_lines_print(folder);
}
