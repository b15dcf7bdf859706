#include "settings/setting_table.h"

#include <ctype.h>
#include <string.h>

#include "base/bounds.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/options.h"

/* The names of a choice start at 1 and end with nullptr. */
#define CHOICES(...) {nullptr, __VA_ARGS__, nullptr}
const char *const METRIC_NAMES[] = CHOICES("top1", "balanced");
const char *const BUDGET_NAMES[] = CHOICES("paper", "laptop", "smoke");
const char *const BACKEND_NAMES[] = CHOICES("cpu", "torch", "cuda");
const char *const PRECISION_NAMES[] = CHOICES("fp32", "bf16");
const char *const LAUNCHER_NAMES[] = CHOICES("local", "slurm");
static const char *const MIRRORS_NAMES[] = CHOICES("yes", "no");
static const char *const OBJECTIVE_NAMES[] = CHOICES("accuracy", "pareto");

#define AT(member) offsetof(run_settings, member)
#define ANY .lowest = 0, .highest = 0
#define FROM_TO(low, high) .lowest = (low), .highest = (high)
#define ONE_OF(names) .choices = (names)
#define KEEPS_BUDGET .keeps_budget = true

// clang-format off
static const setting TABLE[] = {
    {"DATA", AT(data_source), TYPE_NAME_OR_PATH, MAY_MOVE, nullptr,
     "a known name such as cifar10, a folder or archive, a list of labels, or an .npz", ANY},
    {"LABELS", AT(labels), TYPE_WORD, FIXED, nullptr,
     "where DATA leaves the classes open: top, deepest, a depth or a column", ANY},
    {"TABLE", AT(table), TYPE_PATH, MAY_MOVE, nullptr,
     "in place of DATA: a CSV of genome,accuracy to look fitness up in", ANY},
    {"EVALUATE", AT(evaluate), TYPE_TEXT, FIXED, nullptr,
     "in place of DATA: a command that is given a genome and prints its fitness", ANY},
    {"EVALUATE_TIMEOUT", AT(evaluate_timeout), TYPE_DURATION, MAY_CHANGE, "1h",
     "after which that command has failed", FROM_TO(0.1, MAX_SECONDS)},
    {"OUT", AT(out), TYPE_PATH, PLACEMENT, nullptr,
     "the run's folder; if left out, one in RUNS named after the data", ANY},
    {"RUNS", AT(runs), TYPE_PATH, PLACEMENT, "runs",
     "where runs go that are given no OUT", ANY},
    {"CACHE", AT(cache), TYPE_PATH, MAY_MOVE, "cache",
     "imported data and finished trainings, shared by runs", ANY},
    {"DATA_DIR", AT(data_dir), TYPE_PATH, MAY_MOVE, "data",
     "where known data sets lie or are downloaded to", ANY},
    {"DATA_SERVER", AT(data_server), TYPE_TEXT, PLACEMENT, nullptr,
     "the address of a folder to download from, in place of the official one", ANY},
    {"SPLIT_SEED", AT(split_seed), TYPE_WHOLE, FIXED, "1",
     "of the splits and the shuffle", FROM_TO(0, MAX_SEED), KEEPS_BUDGET},
    {"MIRRORS", AT(mirrors), TYPE_CHOICE, FIXED, nullptr,
     "yes or no: whether a mirrored image keeps its class; follows the data", ONE_OF(MIRRORS_NAMES)},

    {"METHOD", AT(methods), TYPE_METHODS, FIXED, "guided",
     "ga, bcsa, bcsa-ts, bcsa-dfl, guided, random, evolution, local, or a list", KEEPS_BUDGET},
    {"FLOCK", AT(flock), TYPE_WHOLE, FIXED, nullptr,
     "crows, and so proposals at a time; 20 for the paper's methods", FROM_TO(1, MAX_FLOCK)},
    {"ITERATIONS", AT(iterations), TYPE_WHOLE, MAY_RISE, nullptr,
     "after the initial flock; 50 without TRAININGS or TIME", FROM_TO(0, MAX_ITERATIONS)},
    {"TRAININGS", AT(trainings), TYPE_WHOLE, MAY_RISE, nullptr,
     "stop after so many different networks", FROM_TO(1, MAX_TRAININGS)},
    {"TIME", AT(time), TYPE_DURATION, MAY_RISE, nullptr,
     "fit the whole job into 30m or 2h; 10m for photos", FROM_TO(1, MAX_SECONDS)},
    {"SEED", AT(seed), TYPE_WHOLE, FIXED, "1",
     "of the search and the trainings", FROM_TO(0, MAX_SEED), KEEPS_BUDGET},
    {"FROM", AT(from), TYPE_NAME_OR_PATH, MAY_MOVE, nullptr,
     "a finished run, whose final memories are the initial flock", ANY},
    {"METRIC", AT(metric), TYPE_CHOICE, FIXED, nullptr,
     "the accuracy to select by: top1, or balanced (as for uneven classes)", ONE_OF(METRIC_NAMES)},
    {"OBJECTIVE", AT(objective), TYPE_CHOICE, FIXED, "accuracy",
     "or pareto, for the front of error against parameters", ONE_OF(OBJECTIVE_NAMES)},
    {"MUTATION_RATE", AT(mutation_rate), TYPE_NUMBER, FIXED, nullptr,
     "the genetic algorithm's qM; one gene a genome if left out", FROM_TO(1e-6, 1)},
    {"CROSSOVER_RATE", AT(crossover_rate), TYPE_NUMBER, FIXED, nullptr,
     "its qC; 0.2 if left out", FROM_TO(1e-6, 1)},

    {"SPACE", AT(space), TYPE_WORD, FIXED, nullptr,
     "paper; wide, with widths, skips, head and rate; or blocks, with any layers", ONE_OF(SPACE_NAMES)},
    {"NODES", AT(nodes), TYPE_WHOLE_LIST, FIXED, nullptr,
     "in each stage; 3,4,5 unless photos call for more stages", FROM_TO(2, MAX_NODES)},
    {"WIDTHS", AT(widths), TYPE_WHOLE_LIST, FIXED, nullptr,
     "filters in each stage: 32,64,128, cut or doubled on as needed", FROM_TO(1, MAX_WIDTH)},
    {"DENSE", AT(dense), TYPE_WHOLE, FIXED, nullptr,
     "units in the head: 1024; 0 is global pooling", FROM_TO(0, MAX_DENSE)},
    {"GENES", AT(genes), TYPE_WHOLE_LIST, FIXED, nullptr,
     "with EVALUATE, your own space: each gene's choices, as 5,5,3", FROM_TO(1, MAX_CHOICES)},
    {"MAX_PARAMETERS", AT(max_parameters), TYPE_LARGE_WHOLE, FIXED, nullptr,
     "never train a larger network; such as 500k", FROM_TO(1, 1e15)},
    {"MAX_FLOPS", AT(max_flops), TYPE_LARGE_WHOLE, FIXED, nullptr,
     "likewise, for one image's forward pass; such as 50M", FROM_TO(1, 1e15)},
    {"GENOME", AT(genome), TYPE_TEXT, FIXED, nullptr,
     "the network of the target train", ANY},
    {"LIST", AT(list), TYPE_PATH, MAY_MOVE, nullptr,
     "for trainings, a CSV of genome, and epochs, subset, image_size, seed", ANY},

    {"EPOCHS", AT(epochs), TYPE_NUMBER, FIXED, nullptr,
     "of each candidate, 1; for the target train, 10", FROM_TO(1e-3, MAX_EPOCHS)},
    {"SUBSET", AT(subset), TYPE_WHOLE, FIXED, nullptr,
     "train candidates on only so many images", FROM_TO(2, 2e9)},
    {"IMAGE_SIZE", AT(image_size), TYPE_WHOLE, FIXED, nullptr,
     "shrink the candidates' images to this side", FROM_TO(2, MAX_IMAGE_SIDE)},
    {"PHOTO_SIZE", AT(photo_size), TYPE_WHOLE, FIXED, nullptr,
     "the side at which photos are imported; follows TIME", FROM_TO(8, MAX_IMAGE_SIDE)},
    {"BATCH", AT(batch), TYPE_WHOLE, FIXED, nullptr,
     "images in a step; follows the length of the training", FROM_TO(2, MAX_BATCH)},
    {"FINAL_EPOCHS", AT(final_epochs), TYPE_NUMBER, FIXED, nullptr,
     "of the winner, on all images: 20; 0 skips finalists and model", FROM_TO(0, MAX_EPOCHS)},
    {"FINALISTS", AT(finalists), TYPE_WHOLE, FIXED, nullptr,
     "best networks that train again, longer, to choose the winner: 3", FROM_TO(0, MAX_FINALISTS)},
    {"RANDOM_NETWORKS", AT(random_networks), TYPE_WHOLE, FIXED, nullptr,
     "trained beside the finalists, for comparison; as many as FINALISTS", FROM_TO(0, MAX_FINALISTS)},
    {"FINALIST_SEEDS", AT(finalist_seeds), TYPE_WHOLE, FIXED, nullptr,
     "fresh seeds for each of them: 2, or 1 after a short search", FROM_TO(1, MAX_FINALIST_SEEDS)},
    {"FINALIST_FACTOR", AT(finalist_factor), TYPE_NUMBER, FIXED, nullptr,
     "times a candidate's training; 2 to 8, by the search's length", FROM_TO(1, 1000)},
    {"BUDGET", AT(budget), TYPE_CHOICE, FIXED, nullptr,
     "of an experiment: paper (if left out), laptop or smoke", ONE_OF(BUDGET_NAMES), KEEPS_BUDGET},

    {"BACKEND", AT(backend), TYPE_CHOICE, FIXED, nullptr,
     "cpu, torch, or cuda (the default where it works)", ONE_OF(BACKEND_NAMES), KEEPS_BUDGET},
    {"PRECISION", AT(precision), TYPE_CHOICE, FIXED, nullptr,
     "fp32 or bf16; the faster on this machine if left out", ONE_OF(PRECISION_NAMES), KEEPS_BUDGET},
    {"THREADS", AT(threads), TYPE_WHOLE, PLACEMENT, nullptr,
     "a training; 1 in a search, every core for a lone one", FROM_TO(1, 1024)},
    {"CHECKPOINT", AT(checkpoint), TYPE_DURATION, PLACEMENT, "30s",
     "between a training's checkpoints", FROM_TO(0.01, MAX_SECONDS)},
    {"GPUS", AT(gpus), TYPE_TEXT, PLACEMENT, nullptr,
     "such as 0,1; all that are visible if left out", ANY},
    {"GPU_SLOTS", AT(gpu_slots), TYPE_WHOLE, PLACEMENT, "4",
     "trainings that share a GPU", FROM_TO(1, MAX_GPU_SLOTS)},
    {"LAUNCHER", AT(launcher), TYPE_CHOICE, PLACEMENT, "local",
     "or slurm", ONE_OF(LAUNCHER_NAMES)},
    {"SLURM_FLAGS", AT(slurm_flags), TYPE_TEXT, PLACEMENT, nullptr,
     "for each job: partition, account, GPUs", ANY},
};
// clang-format on

const setting *setting_at(int index) {
    return index < COUNT_OF(TABLE) ? &TABLE[index] : nullptr;
}

/* The letters to add, drop, replace or swap with a neighbour, with `typed` in upper case. */
static int edit_distance(const char *typed, const char *name) {
    constexpr int LONGEST = 31;
    const int rows = (int)strnlen(typed, LONGEST), columns = (int)strnlen(name, LONGEST);
    int edits[LONGEST + 1][LONGEST + 1] = {}; /* between the starts of those lengths */
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            edits[i][j] = i + j;
            if (!i || !j)
                continue;
            const int letter = toupper((unsigned char)typed[i - 1]);
            edits[i][j] = smaller(edits[i - 1][j - 1] + (letter != name[j - 1]),
                                  smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && letter == name[j - 2] &&
                toupper((unsigned char)typed[i - 2]) == name[j - 1])
                edits[i][j] = smaller(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[rows][columns];
}

bool setting_is_misspelled_as(const setting *entry, const char *text) {
    return edit_distance(text, entry->name) == 1;
}

/* Whether `whole` starts with the word `first`, as BATCH_SIZE does with BATCH. */
static bool starts_with_word(const char *whole, const char *first) {
    return strncasecmp(whole, first, strlen(first)) == 0 && whole[strlen(first)] == '_';
}

/* A slip changes at most one letter in four, or leaves out a part, or adds a word. */
static bool is_near(const char *typed, const char *name) {
    const int length = (int)strlen(typed);
    return 4 * edit_distance(typed, name) <= smaller(length, (int)strlen(name)) + 1 ||
           (length >= 4 && strcasestr(name, typed)) || starts_with_word(typed, name);
}

const setting *setting_named(const char *name) {
    const setting *nearest = nullptr;
    for (const setting *entry = TABLE; entry < TABLE + COUNT_OF(TABLE); entry++) {
        if (strcmp(entry->name, name) == 0)
            return entry;
        if (is_near(name, entry->name) &&
            (!nearest || edit_distance(name, entry->name) < edit_distance(name, nearest->name)))
            nearest = entry;
    }
    if (nearest)
        fail("there is no setting %s; did you mean %s?", name, nearest->name);
    else
        fail("there is no setting %s; `%s help` lists them", name, front_command());
    return nullptr;
}
