/* The training loop, the same for every back end. */
#pragma once

#include "data/dataset.h"
#include "train/loader.h"

/* Part of every training's key. It rises with each change that alters a training's bits. */
constexpr int MATHEMATICS_VERSION = 1;

typedef struct {
    network_plan plan; /* where its input is smaller than the data's images, they are shrunk */
    const dataset *data;
    image_range images; /* to train on */
    double epochs;
    int batch; /* 0 for the recipe's */
    uint64_t seed;
    const loaded_backend *backend;
    bool balanced;          /* show each class equally often, however many images it has */
    const char *checkpoint; /* file to resume from and to save to, or nullptr */
    digest key;             /* of all that decides the result; the checkpoint must have the same */
    double checkpoint_seconds;                          /* between saves; 0 for half a minute */
    void (*progress)(double share_done, void *context); /* about once a second; may be nullptr */
    void *context;
} training;

typedef enum {
    TRAINED,
    TRAINING_DIVERGED,    /* the network's own fault */
    TRAINING_INTERRUPTED, /* a fault of the surroundings: never a result */
} training_status;

typedef struct {
    float *weights; /* in the order of `tensors_list`; the caller frees them */
    double loss;    /* mean over all steps */
    double seconds; /* with those before a resume */
} trained_network;

/* Unless it returns TRAINED, `failure()` names the cause. The caller removes the checkpoint. */
[[nodiscard]] training_status train_network(const training *job, trained_network *result);

/* About the most memory that `train_network` will take. It does not read `data` or `backend`. */
int64_t training_bytes(const training *job);
