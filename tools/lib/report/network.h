/* Networks drawn by Graphviz. */
#pragma once

#include "network/plan.h"
#include "render/picture.h"

/* Attributes of a group's box, left open for its label, and of a convolution. */
#define DOT_BOX \
    "graph [style=\"filled,rounded\" fillcolor=\"#F1F1F1\" color=white penwidth=6 margin=13"
#define DOT_CONVOLUTION "fillcolor=\"#CFE8F8\""

FILE *network_drawing_begin(picture *drawing);

/* `tops` names the first node of each box, with " -> " between them. */
[[nodiscard]] bool network_drawing_end(picture *drawing, const phrase *tops);

/* A column for each run of layers whose names start alike, such as "stage2". */
[[nodiscard]] bool draw_layers(picture *drawing, const network_plan *plan);
