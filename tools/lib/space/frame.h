/* What the data and the settings fix for all networks of a run. */
#pragma once

#include "base/bounds.h"
#include "base/shape.h"

/* What a genome leaves open. A wide genome brings its own widths and dense size. */
typedef struct {
    shape input;
    int classes;
    int widths[MAX_STAGES]; /* a 0 continues the paper's: 32 first, then twice the one before */
    int dense;
} network_frame;

typedef struct {
    char text[256];
} genome_text;
