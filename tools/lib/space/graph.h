/* A stage's graph: which of its nodes feed which. */
#pragma once

#include <stdint.h>

#include "base/bounds.h"

/* Bit i stands for node i. */
typedef uint8_t node_set;

typedef struct {
    int node_count;
    node_set inputs[MAX_NODES]; /* the earlier nodes that feed each */
} stage_graph;

/* The length of a stage's genome, whose bits come in the order a21 a31 a32 a41 and so on. */
static inline int graph_bit_count(int node_count) {
    return node_count * (node_count - 1) / 2;
}

/* One byte, 0 or 1, for each bit. */
stage_graph graph_from_bits(int node_count, const uint8_t *bits);
void graph_to_bits(const stage_graph *graph, uint8_t *bits);

/* The nodes that feed another. */
node_set graph_feeding(const stage_graph *graph);

/* The nodes that have an edge. A network drops the others. */
node_set graph_connected(const stage_graph *graph);

/* The one numbering that all numberings of this graph share. Nodes without an edge come last. */
stage_graph graph_canonical(const stage_graph *graph);
