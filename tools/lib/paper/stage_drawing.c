/* Figure 4: the stages of some genomes side by side, with the paper's names for the nodes. */
#include "paper/figures.h"
#include "report/network.h"
#include "space/architecture.h"

constexpr int MOST_NETWORKS = 8;

static void put_nodes(FILE *dot, const stage_graph *graph, const char *id, char letter) {
    node_set connected = graph_connected(graph), feeding = graph_feeding(graph);
    for (int node = 0; node < graph->node_count; node++) {
        if (!(connected >> node & 1))
            continue;
        fprintf(dot, "%s_%d [label=%c%d shape=circle width=0.4 height=0.4 " DOT_CONVOLUTION "]\n",
                id, node, letter, node + 1);
        if (!graph->inputs[node])
            fprintf(dot, "%s_in -> %s_%d\n", id, id, node);
        for (int source = 0; source < node; source++)
            if (graph->inputs[node] >> source & 1)
                fprintf(dot, "%s_%d -> %s_%d\n", id, source, id, node);
        if (!(feeding >> node & 1))
            fprintf(dot, "%s_%d -> %s_out\n", id, node, id);
    }
}

static void put_stage(FILE *dot, const architecture *network, int stage, int index) {
    const phrase name = phrase_of("n%ds%d", index, stage);
    const char *id = name.text;
    fprintf(dot, "subgraph cluster_%s {\n" DOT_BOX " label=\"(%c) Stage %d%s\"]\n", id, 'a' + index,
            stage + 1,
            network->wide ? phrase_of("\\n%d filters", network->widths[stage]).text : "");
    fprintf(dot, "%s_in [label=\"input node\" " DOT_CONVOLUTION "]\n", id);
    fprintf(dot, "%s_pool [label=\"max-pool 2x2\"]\n", id);
    bool has_nodes = graph_connected(&network->graphs[stage]);
    if (has_nodes) {
        put_nodes(dot, &network->graphs[stage], id, (char)('A' + stage));
        fprintf(dot, "%s_out [label=\"output node\" " DOT_CONVOLUTION "]\n%s_out -> %s_pool\n", id,
                id, id);
    }
    if (!has_nodes || (network->wide && network->skips[stage]))
        fprintf(dot, "%s_in -> %s_pool [style=%s]\n", id, id, has_nodes ? "dashed" : "solid");
    fputs("}\n", dot);
}

static void put_caption(FILE *dot, phrase caption, int boxes) {
    wrap_lines(&caption, 20 * boxes);
    fputs("label=\"\\l", dot);
    for (const char *at = caption.text; *at; at++)
        if (*at == '\n')
            fputs("\\l", dot);
        else
            fprintf(dot, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    fputs("\\l\"\n", dot);
}

bool figure_4(picture *drawing, const char *const *genomes, int count) {
    if (count > MOST_NETWORKS)
        return fail("one figure holds at most %d networks", MOST_NETWORKS);
    FILE *dot = network_drawing_begin(drawing);
    phrase tops = {""}, caption = phrase_of("Figure 4. The stages of");
    int boxes = 0;
    for (int i = 0; i < count; i++) {
        architecture network;
        if (!architecture_parse(genomes[i], &network))
            return genome_text_fault(genomes[i]);
        for (int stage = 0; stage < network.stage_count; stage++) {
            put_stage(dot, &network, stage, i);
            phrase_add(&tops, "%sn%ds%d_in", boxes++ ? " -> " : "", i, stage);
        }
        phrase_add(&caption, "%s (%c) %s", i ? "," : "", 'a' + i, genomes[i]);
    }
    phrase_add(&caption,
               ". Each stage feeds the next. A blue node sums its inputs and convolves, and "
               "a node without an edge is dropped. No budget applies.");
    put_caption(dot, caption, boxes);
    return network_drawing_end(drawing, &tops);
}
