/* A run's settings, with what was found out when the run began. setting_table.c has a row for each
 * field that a user can set, under the field's name in capitals. */
#pragma once

#include <limits.h>
#include <math.h>

#include "base/digest.h"
#include "data/import.h"
#include "search/search.h"

/* A setting without a value is UNSET, NaN, nullptr, an empty list, or its enum's 0. UNSET lies
 * above every limit, so a limit that is not set never binds. */
constexpr int UNSET = INT_MAX;

static inline int value_or(int value, int otherwise) {
    return value == UNSET ? otherwise : value;
}

typedef enum { GOAL_SEARCH, GOAL_TRAIN, GOAL_TRAININGS } run_goal;
typedef enum { METRIC_AUTO, METRIC_TOP1, METRIC_BALANCED } metric_choice;
typedef enum { OBJECTIVE_AUTO, OBJECTIVE_ACCURACY, OBJECTIVE_PARETO } objective_choice;
typedef enum { BUDGET_NONE, BUDGET_PAPER, BUDGET_LAPTOP, BUDGET_SMOKE } budget_choice;
typedef enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_TORCH, BACKEND_CUDA } backend_choice;
typedef enum { PRECISION_AUTO, PRECISION_FP32, PRECISION_BF16 } precision_choice;
typedef enum { LAUNCHER_AUTO, LAUNCHER_LOCAL, LAUNCHER_SLURM } launcher_choice;

/* As users type them, by the enums above. A choice that is not made is nullptr. */
extern const char *const GOAL_NAMES[];
extern const char *const METRIC_NAMES[];
extern const char *const BUDGET_NAMES[];
extern const char *const BACKEND_NAMES[];
extern const char *const PRECISION_NAMES[];
extern const char *const LAUNCHER_NAMES[];

/* False if `name` is not among GOAL_NAMES. */
bool goal_named(const char *name, run_goal *goal);

constexpr int MAX_METHODS = 16;

typedef struct {
    int count;
    int values[MAX_GENES];
} integer_list;

typedef struct {
    int count;
    const search_method *values[MAX_METHODS];
} method_list;

/* What DATA holds. A TABLE has only a name and a fingerprint, and EVALUATE has nothing. */
typedef struct {
    char *name;
    digest fingerprint;
    char *file; /* the data set file */
    shape image;
    int classes;
    int training, validation, test; /* images */
    bool photos;
    double chance;            /* what always naming the commonest class scores, by METRIC */
    double validation_trials; /* the independent trials that a validation score is worth */
    int held_out; /* images at the end of the validation split, on which the model is calibrated */
    int skipped_pictures;
} data_facts;

/* The kinds of work in a training's step. */
typedef enum {
    WORK_PRODUCTS,
    WORK_MAPS,
    WORK_WEIGHTS,
    WORK_OPTIMISER,
    WORK_STEP,
    WORK_KINDS
} work_kind;

/* What a job takes to start and end, however fast the machine is. */
constexpr double LEAST_JOB_SECONDS = 0.03;

typedef struct {
    double factors[WORK_KINDS]; /* by which each kind of work takes longer than is usual */
    double start_seconds;       /* of a job, before its first step */
} machine_speed;

typedef struct {
    genome_text genome;
    machine_speed speed;
} network_speed;

/* How TIME is divided, and the measurements from which that follows. */
typedef struct {
    int workers; /* 0 in a run without TIME */
    double reserved_seconds, search_share;
    machine_speed search, lone;
    network_speed *winners; /* only in runs that version 0.1.0 began */
    int winner_count;
} time_budget;

/* One training, apart from the data and the back end. */
typedef struct {
    genome_text genome;
    int seed;
    double epochs;
    int images; /* in an epoch */
    int image_size;
} training_spec;

/* It owns its texts and arrays. */
typedef struct {
    char *data_source; /* DATA */
    char *labels, *table, *evaluate;
    double evaluate_timeout; /* like every time, in seconds */
    char *out, *runs, *cache, *data_dir, *data_server;
    int split_seed, photo_size;
    mirror_choice mirrors;

    method_list methods; /* METHOD */
    int flock, iterations, trainings, seed;
    double time;
    char *from;
    metric_choice metric;
    objective_choice objective;
    double mutation_rate, crossover_rate;

    char *space;
    integer_list nodes, widths, genes;
    int dense;
    double max_parameters, max_flops;
    char *genome, *list;

    double epochs, final_epochs, finalist_factor;
    int subset, image_size, batch, finalists, random_networks, finalist_seeds;
    budget_choice budget;

    backend_choice backend;
    precision_choice precision;
    launcher_choice launcher;
    int threads, gpu_slots;
    double checkpoint;
    char *gpus, *slurm_flags;

    /* The rest is not typed by the user. */
    run_goal goal;
    char *experiment; /* or nullptr */
    bool altered_budget;
    char *version, *commit;
    int mathematics;
    bool single_view; /* the model skips the mirror image, since the user limited its FLOPs */
    network_size memory_limit; /* on the space, so that the winner fits in memory; 0 for none */
    int photo_limit; /* the largest side at which photos are imported, without PHOTO_SIZE */
    struct {
        int search, lone; /* 0 unless the back end's bits depend on the count */
    } fixed_threads;
    data_facts data;
    time_budget time_budget;
    genome_text *start; /* the initial flock, from FROM */
    int start_count;
    training_spec *listed; /* the rows of LIST */
    int listed_count;
} run_settings;

/* Puts a copy of `text`, which may be nullptr, in place of one of the settings' texts. */
void settings_replace_text(char **field, const char *text);

/* Cut to the longest that a genome can be. */
genome_text genome_text_of(const char *text);

/* Notes the name and the fingerprint of `source`, which is the value of the setting `name`. Fails
 * where the run began with another fingerprint. */
[[nodiscard]] bool settings_note_source(run_settings *settings, const char *name,
                                        const char *source, digest fingerprint);

/* With no setting set. */
run_settings settings_empty(void);
void settings_free(run_settings *settings);

/* Reads a settings.json whose seal holds. */
[[nodiscard]] bool settings_read(const char *path, run_settings *settings);

/* Likewise for one that is only shown, and so may have been edited. */
[[nodiscard]] bool settings_read_unsealed(const char *path, run_settings *settings);

/* Leaves out OUT and RUNS, since the folder may move. A file that says the same already keeps its
 * time stamp. */
[[nodiscard]] bool settings_write(const char *path, const run_settings *settings);

/* Sets each path to nullptr, for a copy that leaves this machine. */
void settings_drop_paths(run_settings *settings);

/* The value of the setting `name` as a user would type it, as a new string; nullptr if not set. */
char *settings_text(const run_settings *settings, const char *name);

/* Of all that may rise or change on resuming and so calls for another ending: ITERATIONS,
 * TRAININGS, TIME and the rows of LIST, together with the two counts of the history. */
digest settings_ending_key(const run_settings *settings, int iterations, int evaluations);
