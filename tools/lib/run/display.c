#include "run/display.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "run/folder.h"
#include "run/stopping.h"
#include "settings/setting_table.h"

enum { BAR_WIDTH = 20, SECONDS_TO_SETTLE = 5, DAY = 86400, FAILURES_SHOWN = 5 };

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
    if (run_has(run, "ITERATIONS"))
        snprintf(said.text, sizeof said.text, "iteration %2d/%d", iteration,
                 run_integer(run, "ITERATIONS"));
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
    if (run_is_search(run))
        fprintf(stderr, "%s, flock %d, ", run_text(run, "METHOD"), run_integer(run, "FLOCK"));
    if (run_trains(run))
        fprintf(stderr, "%s (%dx%dx%d, %d classes), back end %s in %s, ",
                field_text(run->data, "name"), run->frame.input.height, run->frame.input.width,
                run->frame.input.channels, run->frame.classes, run_text(run, "BACKEND"),
                run_text(run, "PRECISION"));
    else
        fprintf(stderr, "%s, ",
                run_has(run, "TABLE") ? field_text(run->data, "name") : "your command");
    fprintf(stderr, "%d at a time\n", screen->workers);
    if (screen->history->iterations && !stop_reason(run, screen->history))
        fprintf(stderr, "going on from iteration %d\n", screen->history->iterations);
}

void display_clear_bar(display *screen) {
    if (screen->bar_shown)
        fputs("\r\033[K", stderr);
    screen->bar_shown = false;
}

static void foretell(display *screen, const forecast *now) {
    if (screen->foretold || !isfinite(now->seconds_left) || run_has(screen->run, "TABLE"))
        return;
    screen->foretold = true;
    display_clear_bar(screen);
    const bool may_repeat = now->phase == PHASE_SEARCH && run_has(screen->run, "ITERATIONS") &&
                            !run_has(screen->run, "TIME");
    fprintf(stderr, "this will take about %s on this machine%s\n",
            duration(clock_seconds() - screen->started + now->seconds_left).text,
            may_repeat ? ", less as networks repeat" : "");
    if (now->seconds_left > DAY && run_is_search(screen->run))
        fprintf(stderr, "that is over a day; for less, try %s\n",
                field_is(screen->run->settings, "BUDGET", "paper") ? "BUDGET=laptop" : "TIME=2h");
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
    int rows = 0, failed = 0;
    for (const cJSON *row = history->latest_rows; row; row = row->next, rows++)
        if (field_is_set(row, "fitness"))
            sum += row_fitness(row);
        else
            failed++;
    round_progress round;
    round_read_progress(path_of(ITERATION_FOLDER, history->iterations - 1).text, &round);
    const int trained = run_has(run, "TABLE") ? history->latest_trainings : round.jobs;
    const forecast now = forecast_run(run, history, screen->workers);
    display_clear_bar(screen);
    fprintf(stderr, "%s  best %s  mean %s  %2d new trainings  %2d cache hits",
            iteration_name(run, history->iterations - 1).text,
            fitness_text(row_fitness(history->all.best)).text,
            fitness_text(failed < rows ? sum / (rows - failed) : NAN).text, trained,
            rows - trained);
    if (failed)
        fprintf(stderr, "  %d failed", failed);
    fprintf(stderr, "  %s left\n", duration(now.seconds_left).text);
    foretell(screen, &now);
}

static void print_accuracy(const char *label, const cJSON *summary, const char *name) {
    const double accuracy = field_number(summary, path_of("%s_accuracy", name).text);
    const cJSON *range = field(summary, path_of("%s_interval", name).text);
    if (isnan(accuracy))
        return;
    printf("%-20s %.2f%%", label, 100 * accuracy);
    if (cJSON_IsArray(range))
        printf(" (95%% interval %.2f to %.2f)", 100 * range->child->valuedouble,
               100 * range->child->next->valuedouble);
    putchar('\n');
}

static void print_winner(const cJSON *summary) {
    printf("%-20s %s\n", "genome", field_text(summary, "genome"));
    if (field_is_set(summary, "hardware") && field_is_set(field(summary, "hardware"), "backend")) {
        print_accuracy("validation accuracy", summary, "validation");
        print_accuracy("  random networks", summary, "random");
        print_accuracy("test accuracy", summary, "test");
        if (fabs(field_number(summary, "test_balanced_accuracy") -
                 field_number(summary, "test_accuracy")) >= 0.01)
            print_accuracy("  classes balanced", summary, "test_balanced");
    } else {
        printf("%-20s %g\n", "fitness", field_number(summary, "fitness"));
    }
    if (field_is_set(summary, "parameters"))
        printf("%-20s %.0f parameters\n", "size", field_number(summary, "parameters"));
    if (field_is(summary, "goal", "search"))
        printf("%-20s %d evaluations, %d trainings, %d failures\n", "search",
               field_integer(summary, "evaluations"), field_integer(summary, "trainings"),
               field_integer(summary, "failures"));
}

bool display_result(const char *folder) {
    cJSON *summary = json_read(SUMMARY_FILE);
    if (!summary)
        return false;
    if (field_is_set(summary, "genome"))
        print_winner(summary);
    cJSON_Delete(summary);
    printf("%-20s %s:", "files", folder);
    for (const char *const *name =
             NAMES("model.safetensors", "model.onnx", "report.html", "front.csv", "front.svg",
                   SUMMARY_FILE, HISTORY_FILE, "trainings.csv");
         *name; name++)
        if (file_exists(*name))
            printf(" %s", *name);
    putchar('\n');
    return true;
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
static void put_placement(FILE *stream, const cJSON *settings) {
    for (const char *const *name = NAMES("LAUNCHER", "SLURM_FLAGS", "GPUS"); *name; name++)
        if (field_is_set(settings, *name) &&
            !field_is(settings, *name, setting_named(*name)->fallback)) {
            fprintf(stream, " %s=", *name);
            put_quoted(stream, field_text(settings, *name));
        }
}

/* An experiment goes on as a search: its own target would bring back what the user overrode. */
char *display_resume_command(const cJSON *settings, const char *folder) {
    char *command;
    size_t size;
    FILE *stream = open_memstream(&command, &size);
    if (!stream)
        die("out of memory");
    const char *program = getenv("CROW_COMMAND");
    fprintf(stream, "%s %s OUT=", program ? program : "make", field_text(settings, "goal"));
    put_quoted(stream, folder);
    put_placement(stream, settings);
    fclose(stream);
    return command;
}

static void print_search_so_far(const search_history *history) {
    printf("%-20s %d iterations, %d evaluations, %d trainings, %d failures\n", "so far",
           history->iterations, history->all.evaluations, history->all.trainings,
           history->failures);
    if (history->all.best)
        printf("%-20s %s, fitness %.4f\n", "best", field_text(history->all.best, "canonical"),
               row_fitness(history->all.best));
    for (int i = 0, shown = 0; i < history->all.trainings && shown < FAILURES_SHOWN; i++)
        if (field_is_set(history->networks[i], "failure") && ++shown)
            printf("%-20s %s: %s\n", "failed", field_text(history->networks[i], "canonical"),
                   field_text(history->networks[i], "failure"));
}

bool display_status(const run_context *run, const char *folder) {
    search_history history = history_read(run);
    const bool finished = folder_is_finished(run, &history), running = lock_is_held(LOCK_FILE);
    const forecast now = forecast_run(run, &history, folder_workers());
    if (finished)
        printf("%-20s finished\n", "state");
    else
        printf("%-20s %s, at %s: %.1f of %d trainings\n%-20s %s\n", "state",
               running ? "running" : "stopped", phase_name(run, &history, now.phase).text,
               now.round.done, now.round.jobs, "time left", duration(now.seconds_left).text);
    if (run_is_search(run))
        print_search_so_far(&history);
    if (!finished && !running) {
        char *command = display_resume_command(run->settings, folder);
        printf("%-20s %s\n", "to go on", command);
        free(command);
    }
    history_free(&history);
    return !finished || display_result(folder);
}
