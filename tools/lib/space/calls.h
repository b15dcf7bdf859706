/* What a space provides. Each is one file with such a table, and one row in space.c. */
#pragma once

#include "space/reading.h"
#include "space/space.h"

typedef struct {
    /* Lays out the genes, for the frame and the nodes that `space` holds. */
    bool (*open)(search_space *space);

    /* Fails, saying why, unless the text is a genome of this space. */
    bool (*parse)(const search_space *space, const char *text, genome *parsed);
    genome_text (*print)(const search_space *space, const genome *genes);
    genome (*canonical)(const search_space *space, const genome *genes);
    void (*traits)(const search_space *space, const genome *canonical, trait_list *traits);

    /* The genomes among which the smallest network is, one by one. False past the last. */
    bool (*small_genome)(const search_space *space, size_t index, genome *genes);

    /* These three are nullptr where the genomes are not networks. A network's text can be read
     * without a search: `writes` tells whether it is meant for this space. */
    void (*network)(const search_space *space, const genome *genes, network_plan *plan);
    bool (*writes)(const char *text);
    bool (*network_of_text)(const char *text, const network_frame *frame, network_plan *plan);
} space_calls;

extern const space_calls PAPER_SPACE, BLOCKS_SPACE, PLAIN_SPACE;

const space_calls *space_calls_of(const search_space *space);

static inline void space_add_gene(search_space *space, int choices, int stage) {
    space->stage_of[space->length] = (uint8_t)stage;
    space->choices[space->length++] = (uint8_t)choices;
}

/* `spread` is about the trait's standard deviation among random genomes. */
static inline void traits_add(trait_list *traits, double value, double spread) {
    traits->values[traits->count++] = (float)(value / spread);
}

/* Scales the traits from `first` on, so that together they add `share` to the squared distance. */
void traits_weigh(trait_list *traits, int first, double share);
