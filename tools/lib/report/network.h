/* Networks drawn by Graphviz, a box for each stage, with the paper's names for the nodes. */
#pragma once

#include "render/picture.h"
#include "space/architecture.h"

/* Only the frame's widths and dense size are read. Without a frame the stages are drawn alone, with
 * no head. With a caption, the networks are marked (a), (b) and so on. */
[[nodiscard]] bool draw_networks(picture *drawing, const char *const *genomes, int count,
                                 const network_frame *frame, phrase caption);
