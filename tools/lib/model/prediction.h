/* A model's answers for picture files, as CSV. */
#pragma once

#include <stdio.h>

#include "model/model.h"
#include "train/loader.h"

typedef struct {
    const model *network;
    const loaded_backend *backend;
    bool every_class; /* adds a column for each class's probability */
    FILE *stream;
} prediction;

/* Writes a row for the picture `input`, or for each one below that folder, in the order of their
 * paths. Pictures that can't be decoded are named on standard error; it fails if that is all. */
[[nodiscard]] bool predict_pictures(const prediction *job, const char *input);
