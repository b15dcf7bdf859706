/* Figure 4: the stages of some networks, side by side. */
#include "paper/figures.h"
#include "report/network.h"

constexpr int MOST_NETWORKS = 8;

bool figure_4(picture *drawing, const char *const *genomes, int count) {
    if (count > MOST_NETWORKS)
        return fail("one figure holds at most %d networks", MOST_NETWORKS);
    phrase caption = phrase_of("Figure 4. The stages of");
    for (int i = 0; i < count; i++)
        phrase_add(&caption, "%s (%c) %s", i ? "," : "", 'a' + i, genomes[i]);
    phrase_add(&caption,
               ". Each stage feeds the next. A blue node sums its inputs and convolves, and "
               "a node without an edge is dropped. No budget applies.");
    return draw_networks(drawing, genomes, count, nullptr, caption);
}
