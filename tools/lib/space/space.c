#include "space/space.h"

#include <ctype.h>
#include <math.h>
#include <stdckdint.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "space/calls.h"

static const space_calls *const SPACES[] = {
    [SPACE_PAPER] = &PAPER_SPACE,
    [SPACE_WIDE] = &PAPER_SPACE,
    [SPACE_BLOCKS] = &BLOCKS_SPACE,
    [SPACE_PLAIN] = &PLAIN_SPACE,
};

const char *const SPACE_NAMES[] = {nullptr, "paper", "wide", "blocks", nullptr};

space_kind space_named(const char *name) {
    space_kind kind = SPACE_PAPER;
    while (SPACE_NAMES[kind + 1] && strcmp(SPACE_NAMES[kind + 1], name) != 0)
        kind++;
    return kind;
}

const space_calls *space_calls_of(const search_space *space) {
    return SPACES[space->kind];
}

bool space_of_networks(search_space *space, space_kind kind, const int *nodes, int stage_count,
                       const network_frame *frame) {
    if (stage_count < 1 || stage_count > MAX_STAGES)
        return fail("a network has 1 to %d stages, not %d", MAX_STAGES, stage_count);
    *space = (search_space){.kind = kind, .stage_count = stage_count, .frame = *frame};
    memcpy(space->nodes, nodes, stage_count * sizeof *nodes);
    return SPACES[kind]->open(space);
}

bool genome_text_fault(const char *text) {
    constexpr int QUOTED_LENGTH = 60;
    int shown = 0;
    while (shown < QUOTED_LENGTH && text[shown] && !iscntrl((unsigned char)text[shown]))
        shown++;
    return fail("genome '%.*s%s': %s", shown, text, text[shown] ? "..." : "", failure());
}

bool genome_parse(const search_space *space, const char *text, genome *parsed) {
    *parsed = (genome){};
    return SPACES[space->kind]->parse(space, text, parsed) || genome_text_fault(text);
}

genome_text genome_print(const search_space *space, const genome *genes) {
    return SPACES[space->kind]->print(space, genes);
}

genome genome_canonical(const search_space *space, const genome *genes) {
    return SPACES[space->kind]->canonical(space, genes);
}

trait_list genome_traits(const search_space *space, const genome *canonical) {
    trait_list traits = {};
    SPACES[space->kind]->traits(space, canonical, &traits);
    return traits;
}

void traits_weigh(trait_list *traits, int first, double share) {
    const float scale = (float)sqrt(share / (2 * (traits->count - first)));
    for (int trait = first; trait < traits->count; trait++)
        traits->values[trait] *= scale;
}

network_plan genome_plan(const search_space *space, const genome *genes) {
    network_plan plan;
    SPACES[space->kind]->network(space, genes, &plan);
    return plan;
}

/* The paper's space says what is wrong with a text that no space takes for its own. */
bool plan_of_genome(const char *text, const network_frame *frame, network_plan *plan) {
    const space_calls *reader = &PAPER_SPACE;
    for (int kind = 0; kind < COUNT_OF(SPACES); kind++)
        if (SPACES[kind]->writes && SPACES[kind]->writes(text))
            reader = SPACES[kind];
    return reader->network_of_text(text, frame, plan) || genome_text_fault(text);
}

int genome_distance(const search_space *space, const genome *a, const genome *b) {
    int distance = 0;
    for (int gene = 0; gene < space->length; gene++)
        distance += a->genes[gene] != b->genes[gene];
    return distance;
}

size_t genome_rank(const search_space *space, const genome *genes) {
    size_t rank = 0;
    for (int gene = 0; gene < space->length; gene++)
        rank = rank * space->choices[gene] + genes->genes[gene];
    return rank;
}

genome genome_of_rank(const search_space *space, size_t rank) {
    genome genes = {0};
    for (int gene = space->length - 1; gene >= 0; gene--) {
        genes.genes[gene] = (uint8_t)(rank % space->choices[gene]);
        rank /= space->choices[gene];
    }
    return genes;
}

size_t space_genome_count(const search_space *space) {
    size_t count = 1;
    for (int gene = 0; gene < space->length; gene++)
        if (ckd_mul(&count, count, space->choices[gene]))
            return SIZE_MAX;
    return count;
}
