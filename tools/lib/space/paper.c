/* The paper's space and the wide one. A wide genome is the paper's bits, then a width and a skip
 * for each stage, then the head and the rate. Every gene's choices ascend, so that all zeros is the
 * smallest body. */
#include <ctype.h>
#include <gsl/gsl_math.h>

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "space/architecture.h"
#include "space/calls.h"

constexpr int MOST_OPTIONS = 8;
constexpr int FAST_WIDTH = 16;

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

static architecture genome_architecture(const search_space *space, const genome *genes) {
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

static bool open_space(search_space *space) {
    for (int stage = 0; stage < space->stage_count; stage++) {
        const int nodes = space->nodes[stage];
        if (nodes < 2 || nodes > MAX_NODES)
            return fail("a stage has 2 to %d nodes, not %d", MAX_NODES, nodes);
        for (int bit = 0; bit < graph_bit_count(nodes); bit++)
            space_add_gene(space, 2, stage);
    }
    architecture bare = genome_architecture(space, &(genome){});
    bare.wide = false; /* so that the frame's own sizes are checked */
    if (!architecture_plan(&bare, &space->frame, &(network_plan){}))
        return false;
    if (space->kind == SPACE_WIDE) {
        for (int stage = 0; stage < space->stage_count; stage++) {
            space_add_gene(space, width_options(space, stage).count, stage);
            space_add_gene(space, 2, stage);
        }
        space_add_gene(space, dense_options(space).count, space->stage_count - 1);
        space_add_gene(space, RATE_PERCENTS.count, space->stage_count - 1);
    }
    return true;
}

static bool choose(option_list list, int value, const char *name, uint8_t *gene) {
    return gene_choose(list.values, list.count, value, name, gene);
}

static bool genome_of_architecture(const search_space *space, const architecture *network,
                                   genome *genes) {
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

static bool parse(const search_space *space, const char *text, genome *parsed) {
    architecture network;
    return architecture_parse(text, &network) && genome_of_architecture(space, &network, parsed);
}

static genome_text print(const search_space *space, const genome *genes) {
    const architecture network = genome_architecture(space, genes);
    return architecture_print(&network);
}

static genome canonical_form(const search_space *space, const genome *genes) {
    architecture network = genome_architecture(space, genes);
    network = architecture_canonical(&network);
    genome canonical = {};
    must(genome_of_architecture(space, &network, &canonical));
    return canonical;
}

static void network_of_genes(const search_space *space, const genome *genes, network_plan *plan) {
    const architecture network = genome_architecture(space, genes);
    must(architecture_plan(&network, &space->frame, plan)); /* the space has checked its frame */
}

static bool starts_with_bits(const char *text) {
    return isdigit((unsigned char)*text);
}

static bool network_of_text(const char *text, const network_frame *frame, network_plan *plan) {
    architecture network;
    return architecture_parse(text, &network) && architecture_plan(&network, frame, plan);
}

/* The barest body, under each of the heads. */
static bool small_genome(const search_space *space, size_t index, genome *genes) {
    *genes = (genome){};
    if (space->kind == SPACE_PAPER)
        return index == 0;
    const int head = space->length - 2;
    genes->genes[head] = (uint8_t)index;
    return index < space->choices[head];
}

/* Its convolutions, edges, longest and shortest path and number of paths. Returns the longest. */
static int add_graph_traits(trait_list *traits, const stage_plan *stage) {
    int edges = 0, longest[MAX_STAGE_UNITS] = {}, shortest[MAX_STAGE_UNITS] = {};
    int paths[MAX_STAGE_UNITS] = {1}, last = stage->unit_count - 1;
    for (int unit = 1; unit <= last; unit++) {
        shortest[unit] = MAX_STAGE_UNITS;
        for (int source = 0; source < unit; source++) {
            if (!(stage->sources[unit] >> source & 1))
                continue;
            edges++;
            paths[unit] += paths[source];
            longest[unit] = GSL_MAX(longest[unit], longest[source] + 1);
            shortest[unit] = GSL_MIN(shortest[unit], shortest[source] + 1);
        }
    }
    traits_add(traits, stage->unit_count, 1.2);
    traits_add(traits, edges, 2);
    traits_add(traits, longest[last], 1);
    traits_add(traits, shortest[last], 1);
    traits_add(traits, log2(paths[last]), 0.7);
    return longest[last];
}

static void add_wide_traits(trait_list *traits, const stage_list *list, const network_plan *plan) {
    for (const stage_plan *stage = list->stages; stage < list->stages + list->count; stage++) {
        traits_add(traits, log2(stage->width), 0.7);
        traits_add(traits, stage->pooled & 1, 0.7);
    }
    traits_add(traits, list->dense == 0, 0.4);
    traits_add(traits, log2(plan->rate_factor), 0.5);
    traits_add(traits, log2((double)plan_parameters(plan)), 1);
    traits_add(traits, log2((double)plan_flops(plan)), 0.5);
}

static void network_traits(const search_space *space, const genome *genes, trait_list *traits) {
    const architecture network = genome_architecture(space, genes);
    const stage_list list = architecture_stages(&network, &space->frame);
    int depth = 0;
    for (int stage = 0; stage < list.count; stage++)
        depth += add_graph_traits(traits, &list.stages[stage]);
    traits_add(traits, depth, 1);
    traits_weigh(traits, 0, network.wide ? 0.4 : 1);
    if (network.wide) {
        const int first = traits->count;
        const network_plan plan = genome_plan(space, genes);
        add_wide_traits(traits, &list, &plan);
        traits_weigh(traits, first, 0.6);
    }
}

const space_calls PAPER_SPACE = {.open = open_space,
                                 .parse = parse,
                                 .print = print,
                                 .canonical = canonical_form,
                                 .traits = network_traits,
                                 .small_genome = small_genome,
                                 .network = network_of_genes,
                                 .writes = starts_with_bits,
                                 .network_of_text = network_of_text};
