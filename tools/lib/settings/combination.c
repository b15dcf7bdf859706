#include "settings/combination.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "settings/setting_table.h"

static bool has(const run_settings *settings, const char *name) {
    return setting_is_set(settings, setting_named(name));
}

static bool only_with(const run_settings *settings, const char *name, bool allowed,
                      const char *place) {
    return allowed || !has(settings, name) || fail("%s applies only to %s", name, place);
}

static bool only_for(const run_settings *settings, const char *name, run_goal goal) {
    return settings->goal == goal || !has(settings, name) ||
           fail("%s applies only to `%s %s`", name, front_command(), GOAL_NAMES[goal]);
}

static bool needs(const run_settings *settings, const char *name, bool needed,
                  const char *example) {
    return !needed || has(settings, name) || fail("give %s, such as %s=%s", name, name, example);
}

bool combination_check(const run_settings *settings) {
    const bool search = settings->goal == GOAL_SEARCH, train = settings->goal == GOAL_TRAIN;
    const bool table = settings->table, command = settings->evaluate;
    if (table && (command || settings->data_source))
        return fail("TABLE takes the place of %s; give only one", command ? "EVALUATE" : "DATA");
    if (settings->nodes.count > MAX_STAGES)
        return fail("NODES has %d stages; the limit is %d", settings->nodes.count, MAX_STAGES);
    return only_for(settings, "TABLE", GOAL_SEARCH) &&
           only_for(settings, "EVALUATE", GOAL_SEARCH) && only_for(settings, "FROM", GOAL_SEARCH) &&
           only_for(settings, "GENOME", GOAL_TRAIN) && only_for(settings, "LIST", GOAL_TRAININGS) &&
           only_with(settings, "GENES", command, "a search with EVALUATE") &&
           only_with(settings, "TIME", search && !table && !command,
                     "a search that trains on DATA") &&
           only_with(settings, "BUDGET", settings->experiment, "an experiment") &&
           needs(settings, "DATA", !table && !command, "cifar10") &&
           needs(settings, "GENOME", train, "010-011010-1000000010") &&
           needs(settings, "LIST", !search && !train, "genomes.csv");
}

static void note_each(const run_settings *given, const char *const *names, const char *reason) {
    for (; *names; names++)
        if (has(given, *names))
            notice("%s has no effect: %s", *names, reason);
}

void combination_note_unused(const run_settings *settings, const run_settings *given) {
    if (settings->table || settings->genes.count)
        note_each(given, NAMES("SPACE", "NODES", "WIDTHS", "DENSE"), "the space is given already");
    else if (settings->space && space_named(settings->space) == SPACE_BLOCKS)
        note_each(given, NAMES("NODES", "WIDTHS", "DENSE"), "SPACE=blocks chooses its own sizes");
    if (settings->table || settings->evaluate)
        note_each(
            given,
            NAMES("EPOCHS", "SUBSET", "IMAGE_SIZE", "BATCH", "FINALISTS", "FINAL_EPOCHS", "METRIC"),
            "crow-nas trains nothing here");
    if (!settings->data_source)
        note_each(given, NAMES("LABELS"), "it is for DATA");
    if (settings->goal == GOAL_TRAIN)
        note_each(given, NAMES("IMAGE_SIZE"), "a model learns from images of full size");
    if (settings->goal != GOAL_SEARCH)
        note_each(given,
                  NAMES("FLOCK", "ITERATIONS", "TRAININGS", "MAX_PARAMETERS", "MAX_FLOPS",
                        "FINALISTS", "FINAL_EPOCHS"),
                  "it is for a search");
}
