#include "run/resolve.h"

#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "budget/division.h"
#include "budget/memory_fit.h"
#include "run/inputs.h"
#include "run/placement.h"
#include "settings/combination.h"
#include "settings/defaults.h"
#include "settings/given.h"
#include "settings/setting_table.h"

static run_settings new_settings(const run_request *request) {
    run_settings settings = settings_empty();
    settings.goal = request->goal;
    settings_replace_text(&settings.experiment, request->experiment);
    settings_replace_text(&settings.version, CROW_VERSION);
    settings_replace_text(&settings.commit, request->commit);
    settings.mathematics = MATHEMATICS_VERSION;
    settings.single_view = !isnan(request->given.max_flops);
    return settings;
}

/* Typing a value that the experiment would have had anyway alters nothing. */
static bool alters_experiment(const run_settings *settings, const run_request *request) {
    run_settings standard = new_settings(request);
    must(settings_merge(&standard, &request->presets, false));
    standard.metric = METRIC_TOP1;
    standard.data.photos = settings->data.photos;
    standard.data.image = settings->data.image;
    settings_fill_defaults(&standard);
    const bool altered = settings_differ_in_budget(&standard, settings);
    settings_free(&standard);
    return altered;
}

/* After a failure of the size limits, adds another space that has a network within them. */
static bool suggest_space(run_context *run) {
    run_settings *settings = &run->setting;
    if (!settings->space || settings->table || settings->genes.count)
        return false;
    char *cause = text_format("%s", failure());
    const char *const *name = setting_named("SPACE")->choices + 1;
    for (; *name; name++) {
        settings_replace_text(&settings->space, *name);
        if (run_derive(run))
            break;
    }
    if (*name)
        fail("%s; SPACE=%s has networks that do", cause, *name);
    else if (run->space.length)
        fail("%s; smaller WIDTHS or DENSE make smaller networks", cause);
    else
        fail("%s", cause);
    free(cause);
    return false;
}

/* The images must be large enough for the networks' stages. */
static bool check_training(const run_context *run) {
    const char *name = run->setting.genome;
    genome_text drawn;
    if (run_is_search(run)) {
        gsl_rng *rng = random_stream(run->searches[0].seed, "sample", 0, 0);
        const genome genes = genome_random(&run->space, rng);
        gsl_rng_free(rng);
        drawn = genome_print(&run->space, &genes);
        name = drawn.text;
    }
    const training_spec spec = run_candidate_spec(run, name);
    training wanted;
    return run_plan_training(run, &spec, &wanted);
}

static bool check_run(run_context *run) {
    if (run->setting.list)
        return inputs_attach_list(run);
    for (int m = 0; m < run->method_count; m++) {
        search_state search;
        if (!run_start_search(run, m, &search))
            return false;
        search_free(&search);
    }
    return !run_trains(run) || check_training(run);
}

static bool begin_run(run_context *run, const run_request *request) {
    run_settings *settings = &run->setting;
    settings_fill_defaults(settings);
    settings->altered_budget = request->experiment && alters_experiment(settings, request);
    if (!(run_derive(run) || suggest_space(run)) || !check_run(run))
        return false;
    if (!run_trains(run))
        return true;
    return placement_choose_backend(run) && memory_fit_model(run) &&
           (isnan(settings->time) ||
            budget_divide_time(run, placement_busy_workers(run, request->jobs), request->started));
}

bool resolve_settings(run_context *run, const run_request *request, run_settings *stored) {
    if (stored && stored->goal != request->goal)
        return fail("OUT holds a run of `%s %s`; choose another", front_command(),
                    GOAL_NAMES[stored->goal]);
    *run = (run_context){.setting = stored ? *stored : new_settings(request)};
    run_settings *settings = &run->setting;
    if (!settings_merge(settings, &request->given, stored) || !combination_check(settings) ||
        (request->given.from && !inputs_attach_start(settings, stored)))
        return false;
    if (settings->data_source) {
        cores_unbind(); /* the pictures' decoders use OpenMP, as the trainers do */
        if (!inputs_attach_data(settings))
            return false;
    }
    if (stored ? !run_derive(run) || !check_run(run) : !begin_run(run, request))
        return false;
    combination_note_unused(settings, &request->given);
    return true;
}
