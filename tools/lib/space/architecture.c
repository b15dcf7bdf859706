#include "space/architecture.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "space/reading.h"

constexpr int PAPER_FIRST_WIDTH = 32;

int frame_width(const network_frame *frame, int stage) {
    int width = PAPER_FIRST_WIDTH / 2;
    for (int index = 0; index <= stage; index++) {
        int doubled = width < MAX_WIDTH / 2 ? 2 * width : MAX_WIDTH;
        width = frame->widths[index] ? frame->widths[index] : doubled;
    }
    return width;
}

static bool stray(char character) {
    if (!isprint((unsigned char)character))
        return fail("it holds a character that is no 0, 1 or dash");
    return fail("'%c' is out of place; write 0s and 1s, with a dash between stages", character);
}

static bool take_graph(const char **text, int stage, stage_graph *graph) {
    size_t length = strspn(*text, "01");
    if (!strchr("-w", (*text)[length]))
        return stray((*text)[length]);
    for (int nodes = 2; nodes <= MAX_NODES; nodes++)
        if ((size_t)graph_bit_count(nodes) == length) {
            uint8_t bits[MAX_GENES];
            for (size_t bit = 0; bit < length; bit++)
                bits[bit] = *(*text)++ == '1';
            *graph = graph_from_bits(nodes, bits);
            return true;
        }
    return fail("stage %d has %zu bits, but 2 to %d nodes take 1, 3, 6, 10 and so on up to %d, "
                "with a dash between stages",
                stage + 1, length, MAX_NODES, graph_bit_count(MAX_NODES));
}

static bool take_stage(const char **text, architecture *network) {
    if (network->stage_count == MAX_STAGES)
        return fail("it has more than %d stages", MAX_STAGES);
    int stage = network->stage_count++;
    if (!take_graph(text, stage, &network->graphs[stage]))
        return false;
    bool wide = text_take(text, "w");
    if (stage > 0 && wide != network->wide)
        return fail("give a width, such as w32, for every stage or for none");
    network->wide = wide;
    if (wide && !text_take_integer(text, "a width after w", 1, MAX_WIDTH, &network->widths[stage]))
        return false;
    network->skips[stage] = wide && text_take(text, "s");
    return true;
}

static bool take_head(const char **text, architecture *network) {
    const char *ending = "a wide genome ends in a dense size and a rate, such as -d256-r1";
    return (text_take(text, "-d") || fail("%s", ending)) &&
           text_take_integer(text, "the dense size after d", 0, MAX_DENSE, &network->dense) &&
           (text_take(text, "-r") || fail("%s", ending)) &&
           text_take_rate(text, &network->rate_percent);
}

static bool take_all(const char *text, architecture *network) {
    do {
        if (!take_stage(&text, network))
            return false;
    } while (!(network->wide && strncmp(text, "-d", 2) == 0) && text_take(&text, "-"));
    return (!network->wide || take_head(&text, network)) && (!*text || stray(*text));
}

bool architecture_parse(const char *text, architecture *network) {
    *network = (architecture){0};
    return take_all(text, network);
}

genome_text architecture_print(const architecture *network) {
    genome_text printed = {0};
    char *next = printed.text, *end = printed.text + sizeof printed.text;
    for (int stage = 0; stage < network->stage_count; stage++) {
        if (stage)
            *next++ = '-';
        uint8_t bits[MAX_GENES];
        graph_to_bits(&network->graphs[stage], bits);
        for (int bit = 0; bit < graph_bit_count(network->graphs[stage].node_count); bit++)
            *next++ = bits[bit] ? '1' : '0';
        if (network->wide)
            next += snprintf(next, (size_t)(end - next), "w%d%s", network->widths[stage],
                             network->skips[stage] ? "s" : "");
    }
    if (network->wide)
        snprintf(next, (size_t)(end - next), "-d%d-r%g", network->dense,
                 network->rate_percent / 100.0);
    return printed;
}

architecture architecture_canonical(const architecture *network) {
    architecture canonical = *network;
    for (int stage = 0; stage < network->stage_count; stage++) {
        canonical.graphs[stage] = graph_canonical(&network->graphs[stage]);
        /* A stage without nodes has nothing to skip. */
        canonical.skips[stage] = network->skips[stage] && graph_connected(&network->graphs[stage]);
    }
    return canonical;
}

/* Node i of a canonical graph is unit i + 1, between the input and output convolutions. */
static stage_plan plan_stage(const stage_graph *graph, int width, bool skip) {
    node_set connected = graph_connected(graph);
    int node_count = __builtin_popcount(connected);
    stage_plan stage = {.width = width, .unit_count = node_count ? node_count + 2 : 1};
    for (int node = 0; node < node_count; node++)
        stage.sources[node + 1] = graph->inputs[node] ? (unit_set)(graph->inputs[node] << 1) : 1;
    int last = stage.unit_count - 1;
    stage.sources[last] = (unit_set)((connected & ~graph_feeding(graph)) << 1);
    stage.pooled = (unit_set)(1 << last | skip);
    return stage;
}

stage_list architecture_stages(const architecture *network, const network_frame *frame) {
    const architecture canonical = architecture_canonical(network);
    stage_list list = {.count = network->stage_count,
                       .dense = network->wide ? network->dense : frame->dense};
    for (int stage = 0; stage < network->stage_count; stage++) {
        int width = network->wide ? network->widths[stage] : frame_width(frame, stage);
        list.stages[stage] = plan_stage(&canonical.graphs[stage], width, canonical.skips[stage]);
    }
    return list;
}

bool architecture_plan(const architecture *network, const network_frame *frame,
                       network_plan *plan) {
    const stage_list list = architecture_stages(network, frame);
    return plan_begin(plan, frame->input, frame->classes,
                      network->wide ? network->rate_percent / 100.0 : 1) &&
           plan_add_stages(plan, &list);
}
