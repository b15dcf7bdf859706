#include "settings/defaults.h"

#include "base/error.h"
#include "settings/setting_table.h"

constexpr double PHOTO_SECONDS = 600;
constexpr int TRAININGS_FOR_TWO_SEEDS = 50;

void default_integer(int *field, int value) {
    *field = value_or(*field, value);
}

void default_number(double *field, double value) {
    if (isnan(*field))
        *field = value;
}

static void default_text(run_settings *settings, const char *name, const char *text) {
    const setting *entry = setting_named(name);
    if (!setting_is_set(settings, entry))
        must(setting_parse(settings, entry, text));
}

/* Photos get the wide space, and stages until the last map is at most 6 pixels a side. */
static void fill_for_photos(run_settings *settings) {
    const int side = settings->data.image.height;
    default_text(settings, "SPACE", "wide");
    default_text(settings, "NODES", side >= 112 ? "2,2,3,3,3" : side >= 56 ? "2,3,3,3" : "3,3,3");
    if (settings->iterations == UNSET && settings->trainings == UNSET)
        default_number(&settings->time, PHOTO_SECONDS);
}

static void fill_for_search(run_settings *settings) {
    const bool timed = !isnan(settings->time);
    const method_list *methods = &settings->methods;
    default_integer(
        &settings->flock,
        method_default_flock(methods->count > 1 ? method_named("bcsa") : methods->values[0]));
    if (!timed && settings->trainings == UNSET)
        default_integer(&settings->iterations, 50);
    if (settings->table || settings->genes.count)
        return;
    default_text(settings, "SPACE", "paper");
    default_text(settings, "NODES", "3,4,5");
    if (timed || settings->evaluate)
        return;
    const double trainings =
        fmin(settings->trainings, settings->flock * (settings->iterations + 1.0));
    default_number(&settings->epochs, 1);
    default_integer(&settings->finalists, 3);
    default_integer(&settings->random_networks, settings->finalists);
    default_integer(&settings->finalist_seeds, trainings < TRAININGS_FOR_TWO_SEEDS ? 1 : 2);
    default_number(&settings->final_epochs, 20);
}

void settings_fill_defaults(run_settings *settings) {
    const bool search = settings->goal == GOAL_SEARCH;
    if (settings->data.photos && search && !settings->evaluate)
        fill_for_photos(settings);
    if (search)
        fill_for_search(settings);
    else
        default_number(&settings->epochs, settings->goal == GOAL_TRAIN ? 10 : 1);
    if (!settings->table && !settings->genes.count) {
        default_text(settings, "WIDTHS", "32,64,128");
        default_integer(&settings->dense, settings->data.photos ? 256 : 1024);
    }
}
