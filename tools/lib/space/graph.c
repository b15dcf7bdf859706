#include "space/graph.h"

#include <string.h>

stage_graph graph_from_bits(int node_count, const uint8_t *bits) {
    stage_graph graph = {.node_count = node_count};
    for (int node = 1; node < node_count; node++)
        for (int source = 0; source < node; source++)
            graph.inputs[node] |= (node_set)(*bits++ << source);
    return graph;
}

void graph_to_bits(const stage_graph *graph, uint8_t *bits) {
    for (int node = 1; node < graph->node_count; node++)
        for (int source = 0; source < node; source++)
            *bits++ = graph->inputs[node] >> source & 1;
}

node_set graph_feeding(const stage_graph *graph) {
    node_set feeding = 0;
    for (int node = 0; node < graph->node_count; node++)
        feeding |= graph->inputs[node];
    return feeding;
}

node_set graph_connected(const stage_graph *graph) {
    node_set connected = graph_feeding(graph);
    for (int node = 0; node < graph->node_count; node++)
        if (graph->inputs[node])
            connected |= (node_set)(1U << node);
    return connected;
}

/* The canonical numbering is the topological order whose list of input sets sorts last. */
typedef struct {
    const stage_graph *graph;
    int order[MAX_NODES]; /* the old number of each new one */
    stage_graph current, best;
} numbering;

static int renumbered_inputs(const numbering *state, int node, int placed) {
    int inputs = 0;
    for (int place = 0; place < placed; place++)
        inputs |= (state->graph->inputs[node] >> state->order[place] & 1) << place;
    return inputs;
}

/* Only the nodes with the highest input set can come next, so it branches on ties alone. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_NODES deep
static void place_rest(numbering *state, int placed, node_set rest) {
    if (!rest) {
        if (memcmp(state->current.inputs, state->best.inputs, MAX_NODES) > 0)
            state->best = state->current;
        return;
    }
    int inputs[MAX_NODES], highest = 0, node_count = state->graph->node_count;
    for (int node = 0; node < node_count; node++) {
        bool ready = (rest >> node & 1) && !(state->graph->inputs[node] & rest);
        inputs[node] = ready ? renumbered_inputs(state, node, placed) : -1;
        if (inputs[node] > highest)
            highest = inputs[node];
    }
    state->current.inputs[placed] = (node_set)highest;
    for (int node = 0; node < node_count; node++)
        if (inputs[node] == highest) {
            state->order[placed] = node;
            place_rest(state, placed + 1, rest & (node_set) ~(1U << node));
        }
}

stage_graph graph_canonical(const stage_graph *graph) {
    stage_graph empty = {.node_count = graph->node_count};
    numbering state = {.graph = graph, .current = empty, .best = empty};
    place_rest(&state, 0, graph_connected(graph));
    return state.best;
}
