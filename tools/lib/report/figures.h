/* The paper's data figures, and those of any search. */
#pragma once

#include "render/picture.h"
#include "report/record.h"

bool figure_4(picture *drawing, const char *const *genomes, int count);
bool figure_7(picture *drawing);
bool figure_8(picture *drawing, const record *run);
bool figure_9(picture *drawing, const record *run);
bool figure_10(picture *drawing, const record *run);
bool figure_11(picture *drawing, const record *run);
bool figure_12(picture *drawing, const record *run);
bool figure_13(picture *drawing, const record *run);

/* Figure 12's form, for whichever methods the run has. */
bool figure_flocks(picture *drawing, const record *run);

/* These three have no caption, and suit a narrow page. */
bool figure_progress(picture *drawing, const record *run);
bool figure_front(picture *drawing, const record *run);
bool figure_winner(picture *drawing, const record *run);
