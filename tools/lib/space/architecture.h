/* What a network's genome says, and its text, which needs no space to be read:
 *
 *     010-011010-1000000010                         the paper's: connection bits, a stage a part
 *     010w32s-011010w64-1000000010w96s-d256-r1.4    wide: each stage's width and skip (s), then
 *                                                   the dense size (0: global pooling) and rate */
#pragma once

#include "network/plan.h"
#include "space/graph.h"

typedef struct {
    char text[256];
} genome_text;

typedef struct {
    int stage_count;
    stage_graph graphs[MAX_STAGES];
    bool wide; /* whether the fields below are set */
    int widths[MAX_STAGES];
    bool skips[MAX_STAGES];
    int dense;
    int rate_percent;
} architecture;

/* What a genome leaves open. A wide genome brings its own widths and dense size. */
typedef struct {
    shape input;
    int classes;
    int widths[MAX_STAGES]; /* a 0 continues the paper's: 32 first, then twice the one before */
    int dense;
} network_frame;

/* `frame->widths[stage]`, or what a 0 there stands for. */
int frame_width(const network_frame *frame, int stage);

/* Fails with a line that quotes the text and names its fault. */
bool architecture_parse(const char *text, architecture *network);

/* Puts the start of a genome's text before the recorded failure, and returns false. */
bool genome_text_fault(const char *text);

/* Fails unless the factor is a whole number of percent within its limit. */
bool architecture_set_rate(architecture *network, double factor);

genome_text architecture_print(const architecture *network);

/* The same for all architectures of these node counts that are one network. */
architecture architecture_canonical(const architecture *network);

/* The plan of the canonical form. Fails as `plan_check` does. */
bool architecture_plan(const architecture *network, const network_frame *frame, network_plan *plan);
