#include "report/network.h"

#include "base/memory.h"

/* Nodes have a fixed size, so that the layout hardly depends on the reader's fonts. */
static const char PREAMBLE[] =
    "digraph networks {\n"
    "graph [fontname=\"DejaVu Sans,sans-serif\" fontsize=11 nodesep=0.18 ranksep=0.24 newrank=true"
    " margin=0 pad=0.1]\n"
    "node [fontname=\"DejaVu Sans,sans-serif\" fontsize=10 fixedsize=true shape=box width=1.15"
    " height=0.3 style=\"filled,rounded\" color=\"#444444\" fillcolor=white]\n"
    "edge [arrowsize=0.6 color=\"#444444\"]\n";

#define BOX "graph [style=\"filled,rounded\" fillcolor=\"#F1F1F1\" color=white penwidth=6 margin=13"
#define CONVOLUTION "fillcolor=\"#CFE8F8\""

static void put_nodes(FILE *dot, const stage_graph *graph, const char *id, char letter) {
    node_set connected = graph_connected(graph), feeding = graph_feeding(graph);
    for (int node = 0; node < graph->node_count; node++) {
        if (!(connected >> node & 1))
            continue;
        fprintf(dot, "%s_%d [label=%c%d shape=circle width=0.4 height=0.4 " CONVOLUTION "]\n", id,
                node, letter, node + 1);
        if (!graph->inputs[node])
            fprintf(dot, "%s_in -> %s_%d\n", id, id, node);
        for (int source = 0; source < node; source++)
            if (graph->inputs[node] >> source & 1)
                fprintf(dot, "%s_%d -> %s_%d\n", id, source, id, node);
        if (!(feeding >> node & 1))
            fprintf(dot, "%s_%d -> %s_out\n", id, node, id);
    }
}

static void put_stage(FILE *dot, const architecture *network, int stage, int index,
                      const char *mark, const network_frame *frame) {
    phrase name = phrase_of("n%ds%d", index, stage), filters = {""};
    const char *id = name.text;
    if (network->wide || frame)
        filters = phrase_of("\\n%d filters",
                            network->wide ? network->widths[stage] : frame_width(frame, stage));
    fprintf(dot, "subgraph cluster_%s {\n" BOX " label=\"%sStage %d%s\"]\n", id, mark, stage + 1,
            filters.text);
    fprintf(dot, "%s_in [label=\"input node\" " CONVOLUTION "]\n", id);
    fprintf(dot, "%s_pool [label=\"max-pool 2x2\"]\n", id);
    bool has_nodes = graph_connected(&network->graphs[stage]);
    if (has_nodes) {
        put_nodes(dot, &network->graphs[stage], id, (char)('A' + stage));
        fprintf(dot, "%s_out [label=\"output node\" " CONVOLUTION "]\n%s_out -> %s_pool\n", id, id,
                id);
    }
    if (!has_nodes || (network->wide && network->skips[stage]))
        fprintf(dot, "%s_in -> %s_pool [style=%s]\n", id, id, has_nodes ? "dashed" : "solid");
    fputs("}\n", dot);
}

static void put_head(FILE *dot, int index, int dense) {
    fprintf(dot, "subgraph cluster_head%d {\n" BOX " label=\"Head\\n \"]\n", index);
    fprintf(dot, "n%dhead [label=\"%s\"]\n", index,
            dense ? phrase_of("dense %d", dense).text : "global max");
    fprintf(dot, "n%dclasses [label=classifier]\nn%dhead -> n%dclasses\n}\n", index, index, index);
}

/* Graphviz keeps boxes in order only where unseen edges along one rank tell it to. */
static void put_order(FILE *dot, const phrase *tops) {
    fprintf(dot, "{ rank=same edge [style=invis] %s }\n", tops->text);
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

bool draw_networks(picture *drawing, const char *const *genomes, int count,
                   const network_frame *frame, phrase caption) {
    FILE *dot = picture_open_script(drawing);
    fputs(PREAMBLE, dot);
    phrase tops = {""};
    int boxes = 0;
    for (int i = 0; i < count; i++) {
        architecture network;
        if (!architecture_parse(genomes[i], &network))
            return false;
        for (int stage = 0; stage < network.stage_count; stage++) {
            put_stage(dot, &network, stage, i,
                      *caption.text ? phrase_of("(%c) ", 'a' + i).text : "", frame);
            phrase_add(&tops, "%sn%ds%d_in", boxes++ ? " -> " : "", i, stage);
        }
        if (frame || network.wide) {
            put_head(dot, i, network.wide ? network.dense : frame->dense);
            phrase_add(&tops, " -> n%dhead", i);
            boxes++;
        }
    }
    put_order(dot, &tops);
    if (*caption.text)
        put_caption(dot, caption, boxes);
    fputs("}\n", dot);
    return picture_render(drawing, NAMES("dot", drawing->format == PDF ? "-Tpdf" : "-Tsvg"));
}
