#include "settings/setting_table.h"

#include <ctype.h>
#include <string.h>

#include "base/bounds.h"
#include "base/integers.h"
#include "base/memory.h"

#define ANY .lowest = 0, .highest = 0
#define FROM_TO(low, high) .lowest = (low), .highest = (high)
#define ONE_OF(names) .choices = (names)

/* `make help` reads these rows as text: keep each on two lines. */
// clang-format off
static const setting TABLE[] = {
    {"DATA", TYPE_NAME_OR_PATH, MAY_MOVE, nullptr,
     "a known name such as cifar10, its folder or archive, or a folder of photos", ANY},
    {"TABLE", TYPE_PATH, MAY_MOVE, nullptr,
     "in place of DATA: a CSV of genome,accuracy to look fitness up in", ANY},
    {"EVALUATE", TYPE_TEXT, FIXED, nullptr,
     "in place of DATA: a command that is given a genome and prints its fitness", ANY},
    {"EVALUATE_TIMEOUT", TYPE_DURATION, MAY_CHANGE, "1h",
     "after which that command has failed", FROM_TO(0.1, MAX_SECONDS)},
    {"OUT", TYPE_PATH, PLACEMENT, nullptr,
     "the run's folder; if left out, one in RUNS named after the data", ANY},
    {"RUNS", TYPE_PATH, PLACEMENT, "runs",
     "where runs go that are given no OUT", ANY},
    {"CACHE", TYPE_PATH, MAY_MOVE, "cache",
     "imported data and finished trainings, shared by runs", ANY},
    {"DATA_DIR", TYPE_PATH, MAY_MOVE, "data",
     "where known data sets lie or are downloaded to", ANY},
    {"DATA_SERVER", TYPE_TEXT, PLACEMENT, nullptr,
     "the address of a folder to download from, in place of the official one", ANY},
    {"SPLIT_SEED", TYPE_WHOLE, FIXED, "1",
     "of the splits and the shuffle", FROM_TO(0, MAX_SEED)},
    {"MIRRORS", TYPE_CHOICE, FIXED, nullptr,
     "yes or no: whether a mirrored image keeps its class; follows the data", ONE_OF("yes, no")},

    {"METHOD", TYPE_METHODS, FIXED, "guided",
     "ga, bcsa, bcsa-ts, bcsa-dfl, guided, random, evolution, local, or a list", ANY},
    {"FLOCK", TYPE_WHOLE, FIXED, nullptr,
     "crows, and so proposals at a time; 20 for the paper's methods", FROM_TO(1, MAX_FLOCK)},
    {"ITERATIONS", TYPE_WHOLE, MAY_RISE, nullptr,
     "after the initial flock; 50 without TRAININGS or TIME", FROM_TO(0, MAX_ITERATIONS)},
    {"TRAININGS", TYPE_WHOLE, MAY_RISE, nullptr,
     "stop after so many different networks", FROM_TO(1, MAX_TRAININGS)},
    {"TIME", TYPE_DURATION, MAY_RISE, nullptr,
     "fit the whole job into 30m or 2h; 10m for photos", FROM_TO(1, MAX_SECONDS)},
    {"SEED", TYPE_WHOLE, FIXED, "1",
     "of the search and the trainings", FROM_TO(0, MAX_SEED)},
    {"FROM", TYPE_NAME_OR_PATH, MAY_MOVE, nullptr,
     "a finished run, whose final memories are the initial flock", ANY},
    {"OBJECTIVE", TYPE_CHOICE, FIXED, "accuracy",
     "or pareto, for the front of error against parameters", ONE_OF("accuracy, pareto")},
    {"MUTATION_RATE", TYPE_NUMBER, FIXED, nullptr,
     "the genetic algorithm's qM; one gene a genome if left out", FROM_TO(1e-6, 1)},
    {"CROSSOVER_RATE", TYPE_NUMBER, FIXED, nullptr,
     "its qC; 0.2 if left out", FROM_TO(1e-6, 1)},

    {"SPACE", TYPE_CHOICE, FIXED, nullptr,
     "paper, or wide (as for photos): widths, skips, head and rate too", ONE_OF("paper, wide")},
    {"NODES", TYPE_WHOLE_LIST, FIXED, nullptr,
     "in each stage; 3,4,5 unless photos call for more stages", FROM_TO(2, MAX_NODES)},
    {"WIDTHS", TYPE_WHOLE_LIST, FIXED, nullptr,
     "filters in each stage: 32,64,128, cut or doubled on as needed", FROM_TO(1, MAX_WIDTH)},
    {"DENSE", TYPE_WHOLE, FIXED, nullptr,
     "units in the head: 1024; 0 is global pooling", FROM_TO(0, MAX_DENSE)},
    {"GENES", TYPE_WHOLE_LIST, FIXED, nullptr,
     "with EVALUATE, your own space: each gene's choices, as 5,5,3", FROM_TO(1, MAX_CHOICES)},
    {"MAX_PARAMETERS", TYPE_WHOLE, FIXED, nullptr,
     "never train a larger network; such as 500k", FROM_TO(1, 1e15)},
    {"MAX_FLOPS", TYPE_WHOLE, FIXED, nullptr,
     "likewise, for one image's forward pass; such as 50M", FROM_TO(1, 1e15)},
    {"GENOME", TYPE_TEXT, FIXED, nullptr,
     "the network of `make train`", ANY},
    {"LIST", TYPE_PATH, MAY_MOVE, nullptr,
     "the CSV of `make trainings`: genome, and epochs, subset, image_size, seed", ANY},

    {"EPOCHS", TYPE_NUMBER, FIXED, nullptr,
     "of each candidate, 1; of `make train`, 10", FROM_TO(1e-3, MAX_EPOCHS)},
    {"SUBSET", TYPE_WHOLE, FIXED, nullptr,
     "train candidates on only so many images", FROM_TO(2, 2e9)},
    {"IMAGE_SIZE", TYPE_WHOLE, FIXED, nullptr,
     "shrink the candidates' images to this side", FROM_TO(2, MAX_IMAGE_SIDE)},
    {"PHOTO_SIZE", TYPE_WHOLE, FIXED, nullptr,
     "the side at which photos are imported; follows TIME", FROM_TO(8, MAX_IMAGE_SIDE)},
    {"BATCH", TYPE_WHOLE, FIXED, nullptr,
     "images in a step; follows the length of the training", FROM_TO(2, MAX_BATCH)},
    {"FINAL_EPOCHS", TYPE_NUMBER, FIXED, nullptr,
     "of the winner, on all images: 20; 0 skips finalists and model", FROM_TO(0, MAX_EPOCHS)},
    {"FINALISTS", TYPE_WHOLE, FIXED, nullptr,
     "best networks that train again, longer, to choose the winner: 3", FROM_TO(0, MAX_FINALISTS)},
    {"RANDOM_NETWORKS", TYPE_WHOLE, FIXED, nullptr,
     "trained beside the finalists, for comparison: as many", FROM_TO(0, MAX_FINALISTS)},
    {"FINALIST_SEEDS", TYPE_WHOLE, FIXED, nullptr,
     "fresh seeds for each of them: 2, or 1 after a short search", FROM_TO(1, MAX_FINALIST_SEEDS)},
    {"FINALIST_FACTOR", TYPE_NUMBER, FIXED, nullptr,
     "times a candidate's training; 2 to 8, by the search's length", FROM_TO(1, 1000)},
    {"BUDGET", TYPE_CHOICE, FIXED, nullptr,
     "of an experiment: paper (if left out), laptop or smoke", ONE_OF("paper, laptop, smoke")},

    {"BACKEND", TYPE_CHOICE, FIXED, nullptr,
     "cpu, torch, or cuda (the default where it works)", ONE_OF("cpu, torch, cuda")},
    {"PRECISION", TYPE_CHOICE, FIXED, nullptr,
     "fp32 or bf16; the faster on this machine if left out", ONE_OF("fp32, bf16")},
    {"THREADS", TYPE_WHOLE, PLACEMENT, nullptr,
     "a training; 1 in a search, every core for a lone one", FROM_TO(1, 1024)},
    {"CHECKPOINT", TYPE_DURATION, PLACEMENT, "30s",
     "between a training's checkpoints", FROM_TO(0.01, MAX_SECONDS)},
    {"GPUS", TYPE_TEXT, PLACEMENT, nullptr,
     "such as 0,1; all that are visible if left out", ANY},
    {"GPU_SLOTS", TYPE_WHOLE, PLACEMENT, "4",
     "trainings that share a GPU", FROM_TO(1, MAX_GPU_SLOTS)},
    {"LAUNCHER", TYPE_CHOICE, PLACEMENT, "local",
     "or slurm", ONE_OF("local, slurm")},
    {"SLURM_FLAGS", TYPE_TEXT, PLACEMENT, nullptr,
     "for each job: partition, account, GPUs", ANY},
};
// clang-format on

const setting *setting_at(int index) {
    return index < COUNT_OF(TABLE) ? &TABLE[index] : nullptr;
}

/* Levenshtein's, with `typed` in upper case. */
static int edit_distance(const char *typed, const char *name) {
    int row[32] = {0};
    int length = smaller((int)strlen(name), COUNT_OF(row) - 1);
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (toupper((unsigned char)*typed) != name[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

bool setting_is_misspelled_as(const setting *entry, const char *text) {
    return edit_distance(text, entry->name) == 1;
}

const setting *setting_named(const char *name) {
    const setting *nearest = TABLE;
    for (const setting *entry = TABLE; entry < TABLE + COUNT_OF(TABLE); entry++) {
        if (strcmp(entry->name, name) == 0)
            return entry;
        if (edit_distance(name, entry->name) < edit_distance(name, nearest->name))
            nearest = entry;
    }
    fail("there is no setting %s; did you mean %s? `make help` lists them", name, nearest->name);
    return nullptr;
}
