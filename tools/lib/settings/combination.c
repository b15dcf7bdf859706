#include "settings/combination.h"

#include "base/bounds.h"
#include "base/error.h"
#include "settings/fields.h"
#include "settings/setting_table.h"

static bool only_with(const cJSON *settings, const char *name, bool allowed, const char *place) {
    return allowed || !field_is_set(settings, name) || fail("%s applies only to %s", name, place);
}

static bool needs(const cJSON *settings, const char *name, bool needed, const char *example) {
    return !needed || field_is_set(settings, name) ||
           fail("give %s, such as %s=%s", name, name, example);
}

bool combination_check(const cJSON *settings) {
    const bool search = field_is(settings, "goal", "search"),
               train = field_is(settings, "goal", "train");
    const bool table = field_is_set(settings, "TABLE"),
               command = field_is_set(settings, "EVALUATE");
    if (table && (command || field_is_set(settings, "DATA")))
        return fail("TABLE takes the place of %s; give only one", command ? "EVALUATE" : "DATA");
    const int stages = setting_list(field_text(settings, "NODES"), nullptr, 0);
    if (stages > MAX_STAGES)
        return fail("NODES has %d stages; the limit is %d", stages, MAX_STAGES);
    return only_with(settings, "TABLE", search, "`make search`") &&
           only_with(settings, "EVALUATE", search, "`make search`") &&
           only_with(settings, "FROM", search, "`make search`") &&
           only_with(settings, "GENOME", train, "`make train`") &&
           only_with(settings, "LIST", !search && !train, "`make trainings`") &&
           only_with(settings, "GENES", command, "a search with EVALUATE") &&
           only_with(settings, "TIME", search && !table && !command,
                     "a search that trains on DATA") &&
           only_with(settings, "BUDGET", field_is_set(settings, "experiment"), "an experiment") &&
           needs(settings, "DATA", !table && !command, "cifar10") &&
           needs(settings, "GENOME", train, "010-011010-1000000010") &&
           needs(settings, "LIST", !search && !train, "genomes.csv");
}

static void note_each(const cJSON *given, const char *const *names, const char *reason) {
    for (; *names; names++)
        if (field_is_set(given, *names))
            notice("%s has no effect: %s", *names, reason);
}

void combination_note_unused(const cJSON *settings, const cJSON *given) {
    if (field_is_set(settings, "TABLE") || field_is_set(settings, "GENES"))
        note_each(given, NAMES("SPACE", "NODES", "WIDTHS", "DENSE"), "the space is given already");
    if (field_is_set(settings, "TABLE") || field_is_set(settings, "EVALUATE"))
        note_each(given,
                  NAMES("EPOCHS", "SUBSET", "IMAGE_SIZE", "BATCH", "FINALISTS", "FINAL_EPOCHS"),
                  "crow-nas trains nothing here");
    if (field_is(settings, "goal", "train"))
        note_each(given, NAMES("IMAGE_SIZE"), "a model learns from images of full size");
    if (!field_is(settings, "goal", "search"))
        note_each(given,
                  NAMES("FLOCK", "ITERATIONS", "TRAININGS", "MAX_PARAMETERS", "MAX_FLOPS",
                        "FINALISTS", "FINAL_EPOCHS"),
                  "it is for a search");
}
