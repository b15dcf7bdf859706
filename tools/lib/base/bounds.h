/* Every limit on the input. Each lies above real use; past it, a tool refuses at once. */
#pragma once

enum {
    MAX_STAGES = 6,
    MAX_NODES = 8,    /* in a stage */
    MAX_WIDTH = 1024, /* filters in a convolution */
    MAX_DENSE = 16384,
    MAX_IMAGE_SIDE = 512, /* as trained on */
    MAX_CHANNELS = 4,
    MAX_CLASSES = 32768,
    MAX_IMAGES = 20000000,          /* in a data set; also files in a folder or an archive */
    MAX_PICTURE_PIXELS = 256000000, /* in a photo, before it is resized */
    MAX_BATCH = 1024,
    MAX_FLOCK = 10000,
    MAX_ITERATIONS = 100000,
    MAX_TRAININGS = 1000000,
    MAX_EPOCHS = 10000,
    MAX_FINALISTS = 1000,
    MAX_FINALIST_SEEDS = 100,
    MAX_SEED = 2000000000,
    MAX_SECONDS = 365 * 24 * 3600,
    MAX_RATE_FACTOR = 100,
    MAX_REPLAY_SEEDS = 100000,
    MAX_STUDY_RECIPES = 32,
    MAX_STUDY_SEEDS = 100,
    MAX_STUDY_NETWORKS = 1000,
    MAX_GPUS = 64,
    MAX_GPU_SLOTS = 64,
    MAX_GENES = 192,
    MAX_CHOICES = 62, /* of a gene: a digit or a letter */
};
