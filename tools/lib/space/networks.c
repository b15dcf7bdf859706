/* A wide genome is the paper's bits, then a width and a skip for each stage, then the head and the
 * rate. Every gene's choices ascend, so that all zeros is the smallest body. */
#include "space/networks.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"

enum { MOST_OPTIONS = 8, FAST_WIDTH = 16 };

typedef struct {
    int count;
    int values[MOST_OPTIONS];
} option_list;

static const option_list RATE_PERCENTS = {5, {50, 70, 100, 140, 200}};

static void add_if_higher(option_list *list, int value) {
    if (!list->count || value > list->values[list->count - 1])
        list->values[list->count++] = value;
}

/* From half to twice the frame's width. Around a width that fills the vectors, they all do. */
static option_list width_options(const search_space *space, int stage) {
    static const int quarters[] = {2, 3, 4, 6, 8};
    int middle = frame_width(&space->frame, stage);
    int step = middle % FAST_WIDTH ? 1 : FAST_WIDTH;
    option_list list = {0};
    for (int i = 0; i < COUNT_OF(quarters); i++) {
        int width = (middle * quarters[i] + 4 * step - 1) / (4 * step) * step;
        add_if_higher(&list, smaller(width, MAX_WIDTH));
    }
    return list;
}

/* Global pooling, and from an eighth of the frame's dense size to all of it. */
static option_list dense_options(const search_space *space) {
    option_list list = {.count = 1};
    for (int divisor = 8; divisor >= 1; divisor /= 2)
        add_if_higher(&list, space->frame.dense / divisor);
    return list;
}

static void add_gene(search_space *space, int choices, int stage) {
    space->stage_of[space->length] = (uint8_t)stage;
    space->choices[space->length++] = (uint8_t)choices;
}

bool space_of_networks(search_space *space, space_kind kind, const int *nodes, int stage_count,
                       const network_frame *frame) {
    if (stage_count < 1 || stage_count > MAX_STAGES)
        return fail("a network has 1 to %d stages, not %d", MAX_STAGES, stage_count);
    *space = (search_space){.kind = SPACE_PAPER, .stage_count = stage_count, .frame = *frame};
    for (int stage = 0; stage < stage_count; stage++) {
        if (nodes[stage] < 2 || nodes[stage] > MAX_NODES)
            return fail("a stage has 2 to %d nodes, not %d", MAX_NODES, nodes[stage]);
        space->nodes[stage] = nodes[stage];
        for (int bit = 0; bit < graph_bit_count(nodes[stage]); bit++)
            add_gene(space, 2, stage);
    }
    architecture bare = genome_architecture(space, &(genome){0});
    if (!architecture_plan(&bare, frame, &(network_plan){0}))
        return false;
    space->kind = kind;
    if (kind == SPACE_WIDE) {
        for (int stage = 0; stage < stage_count; stage++) {
            add_gene(space, width_options(space, stage).count, stage);
            add_gene(space, 2, stage);
        }
        add_gene(space, dense_options(space).count, stage_count - 1);
        add_gene(space, RATE_PERCENTS.count, stage_count - 1);
    }
    return true;
}

int space_head_gene(const search_space *space) {
    return space->length - 2;
}

architecture genome_architecture(const search_space *space, const genome *genes) {
    architecture network = {.stage_count = space->stage_count, .wide = space->kind == SPACE_WIDE};
    const uint8_t *gene = genes->genes;
    for (int stage = 0; stage < space->stage_count; stage++) {
        network.graphs[stage] = graph_from_bits(space->nodes[stage], gene);
        gene += graph_bit_count(space->nodes[stage]);
    }
    if (!network.wide)
        return network;
    for (int stage = 0; stage < space->stage_count; stage++) {
        network.widths[stage] = width_options(space, stage).values[*gene++];
        network.skips[stage] = *gene++;
    }
    network.dense = dense_options(space).values[*gene++];
    network.rate_percent = RATE_PERCENTS.values[*gene];
    return network;
}

network_plan genome_plan(const search_space *space, const genome *genes) {
    architecture network = genome_architecture(space, genes);
    network_plan plan;
    must(architecture_plan(&network, &space->frame, &plan)); /* the space has checked its frame */
    return plan;
}

static bool choose(option_list list, int value, const char *name, uint8_t *gene) {
    for (int choice = 0; choice < list.count; choice++)
        if (list.values[choice] == value) {
            *gene = (uint8_t)choice;
            return true;
        }
    return fail("this search has no %s of %d", name, value);
}

bool genome_of_architecture(const search_space *space, const architecture *network, genome *genes) {
    *genes = (genome){0};
    if (network->wide != (space->kind == SPACE_WIDE))
        return fail("it is of SPACE=%s, and this search is not", network->wide ? "wide" : "paper");
    if (network->stage_count != space->stage_count)
        return fail("it has %d stages, and this search %d", network->stage_count,
                    space->stage_count);
    uint8_t *gene = genes->genes;
    for (int stage = 0; stage < space->stage_count; stage++) {
        if (network->graphs[stage].node_count != space->nodes[stage])
            return fail("stage %d has %d nodes, and in this search %d", stage + 1,
                        network->graphs[stage].node_count, space->nodes[stage]);
        graph_to_bits(&network->graphs[stage], gene);
        gene += graph_bit_count(space->nodes[stage]);
    }
    if (!network->wide)
        return true;
    for (int stage = 0; stage < space->stage_count; stage++) {
        if (!choose(width_options(space, stage), network->widths[stage], "width", gene++))
            return false;
        *gene++ = network->skips[stage];
    }
    return choose(dense_options(space), network->dense, "dense size", gene) &&
           choose(RATE_PERCENTS, network->rate_percent, "rate, in percent,", gene + 1);
}
