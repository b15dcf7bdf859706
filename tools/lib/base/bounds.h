/* Every limit on the input. Each lies above real use; past it, a tool refuses at once. */
#pragma once

constexpr int MAX_STAGES = 6;
constexpr int MAX_NODES = 8;    /* in a stage */
constexpr int MAX_WIDTH = 1024; /* filters in a convolution */
constexpr int MAX_DENSE = 16384;
constexpr int MAX_IMAGE_SIDE = 512; /* as trained on */
constexpr int MAX_CHANNELS = 4;
constexpr int MAX_CLASSES = 32768;
constexpr int MAX_IMAGES = 20000000; /* in a data set; also files in a folder or an archive */
constexpr int MAX_PICTURE_PIXELS = 256000000; /* in a photo, before it is resized */
constexpr int MAX_LIST_COLUMNS = 1000;        /* in a list of labels */
constexpr int MAX_BATCH = 1024;
constexpr int MAX_FLOCK = 10000;
constexpr int MAX_ITERATIONS = 100000;
constexpr int MAX_TRAININGS = 1000000;
constexpr int MAX_EPOCHS = 10000;
constexpr int MAX_FINALISTS = 1000;
constexpr int MAX_FINALIST_SEEDS = 100;
constexpr int MAX_SEED = 2000000000;
constexpr int MAX_SECONDS = 365 * 24 * 3600;
constexpr int MAX_RATE_FACTOR = 100;
constexpr int MAX_REPLAY_SEEDS = 100000;
constexpr int MAX_STUDY_RECIPES = 32;
constexpr int MAX_STUDY_SEEDS = 100;
constexpr int MAX_STUDY_NETWORKS = 1000;
constexpr int MAX_GPUS = 64;
constexpr int MAX_GPU_SLOTS = 64;
constexpr int MAX_GENES = 192;
constexpr int MAX_CHOICES = 62; /* of a gene: a digit or a letter */
