/* A run as each tool sees it: its settings, and the space and methods that follow from them. */
#pragma once

#include "search/table.h"
#include "settings/run_settings.h"
#include "train/trainer.h"

/* The range of FINALIST_FACTOR where it is not given. */
constexpr double LEAST_FINALIST_FACTOR = 2;
constexpr double MOST_FINALIST_FACTOR = 8;

typedef struct {
    run_settings setting;
    network_frame frame;

    /* Only in a search. */
    search_space space;
    fitness_table table; /* with TABLE */
    search_settings searches[MAX_METHODS];
    int method_count;
} run_context;

network_frame settings_frame(const run_settings *settings);

/* Makes all that follows from `run->setting`. Fails where the settings make no space. The run must
 * not be moved afterwards. */
[[nodiscard]] bool run_derive(run_context *run);

/* Likewise but without the space, so that it needs no file outside the run. */
void run_derive_to_view(run_context *run);

/* The run in the current folder. */
[[nodiscard]] bool run_open(run_context *run);

/* Likewise, and fails unless it is a search. */
[[nodiscard]] bool run_open_search(run_context *run);

/* The one of the run's searches that is `method`, before iteration 0. */
[[nodiscard]] bool run_start_search(const run_context *run, int method, search_state *search);

/* At the data's full size, of a genome that is known to be of the run. */
network_size run_network_size(const run_context *run, const char *text);

/* `genome`, trained as a candidate is. */
training_spec run_candidate_spec(const run_context *run, const char *genome_name);

/* `genome`, trained as the model is. Its epochs are NaN where TIME decides them. */
training_spec run_final_spec(const run_context *run, const char *genome_name);

/* The network and the sizes of a training. Fails on a genome that makes no network. */
[[nodiscard]] bool run_plan_training(const run_context *run, const training_spec *spec,
                                     training *wanted);

/* The trainings of the finalists and of the random networks beside them; 0 if there are none. */
int run_finalist_trainings(const run_context *run);

/* How many times a candidate's training each of those gets, after a search of `trainings`. */
double run_finalist_factor(const run_context *run, double trainings);

/* Of a training in a search, or of a lone one; 0 is every core of the machine that runs it. */
int run_thread_count(const run_context *run, bool lone);

bool run_is_search(const run_context *run);

/* Whether fitness comes from our trainer, and not from a table or a user's command. */
bool run_trains(const run_context *run);
bool run_makes_model(const run_context *run);
