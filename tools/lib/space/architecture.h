/* What a network's genome says, and its text, which needs no space to be read:
 *
 *     010-011010-1000000010                         the paper's: connection bits, a stage a part
 *     010w32s-011010w64-1000000010w96s-d256-r1.4    wide: each stage's width and skip (s), then
 *                                                   the dense size (0: global pooling) and rate */
#pragma once

#include "network/stages.h"
#include "space/frame.h"
#include "space/graph.h"

typedef struct {
    int stage_count;
    stage_graph graphs[MAX_STAGES];
    bool wide; /* whether the fields below are set */
    int widths[MAX_STAGES];
    bool skips[MAX_STAGES];
    int dense;
    int rate_percent;
} architecture;

/* `frame->widths[stage]`, or what a 0 there stands for. */
int frame_width(const network_frame *frame, int stage);

/* Fails, naming the fault. */
[[nodiscard]] bool architecture_parse(const char *text, architecture *network);

genome_text architecture_print(const architecture *network);

/* The same for all architectures of these node counts that are one network. */
architecture architecture_canonical(const architecture *network);

/* Both are of the canonical form. The latter fails where the images are too small for it. */
stage_list architecture_stages(const architecture *network, const network_frame *frame);
[[nodiscard]] bool architecture_plan(const architecture *network, const network_frame *frame,
                                     network_plan *plan);
