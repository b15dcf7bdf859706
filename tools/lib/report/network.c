#include "report/network.h"

#include <string.h>

#include "base/memory.h"
#include "network/kinds.h"

/* Nodes have a fixed size, so that the layout hardly depends on the reader's fonts. */
static const char PREAMBLE[] =
    "digraph networks {\n"
    "graph [fontname=\"DejaVu Sans,sans-serif\" fontsize=11 nodesep=0.18 ranksep=0.24 newrank=true"
    " margin=0 pad=0.1]\n"
    "node [fontname=\"DejaVu Sans,sans-serif\" fontsize=10 fixedsize=true shape=box width=1.15"
    " height=0.3 style=\"filled,rounded\" color=\"#444444\" fillcolor=white]\n"
    "edge [arrowsize=0.6 color=\"#444444\"]\n";

FILE *network_drawing_begin(picture *drawing) {
    FILE *dot = picture_open_script(drawing);
    fputs(PREAMBLE, dot);
    return dot;
}

/* Graphviz keeps boxes in order only where unseen edges along one rank tell it to. */
bool network_drawing_end(picture *drawing, const phrase *tops) {
    fprintf(drawing->script, "{ rank=same edge [style=invis] %s }\n}\n", tops->text);
    return picture_render(drawing, NAMES("dot", drawing->format == PDF ? "-Tpdf" : "-Tsvg"));
}

static phrase label_of(const layer *of) {
    const int window = KINDS_OF_LAYER[of->kind].window;
    phrase label = phrase_of("%s", KINDS_OF_LAYER[of->kind].name);
    for (char *gap; (gap = strchr(label.text, '_'));)
        *gap = ' ';
    if (window && of->width)
        label = phrase_of("%dx%d conv", window, window);
    if (of->width)
        phrase_add(&label, " %d", of->width);
    if (of->downsampling)
        phrase_add(&label, ", %s", DOWNSAMPLING_NAMES[of->downsampling]);
    return label;
}

/* A column starts where the name's first part changes. The layers past the maps share one. */
static bool starts_column(const layer *of) {
    if (!layer_gives_map(of))
        return layer_gives_map(of - 1);
    return strncmp(of->name, of[-1].name, strcspn(of->name, ".") + 1) != 0;
}

/* Draws the column that starts at layer `first`, and returns the layer after it. */
static int put_column(FILE *dot, const network_plan *plan, int first) {
    const layer *top = &plan->layers[first];
    const char *title = layer_gives_map(top) ? top->name : "head";
    fprintf(dot, "subgraph cluster_%d {\n" DOT_BOX " label=\"%.*s\"]\n", first,
            (int)strcspn(title, "."), title);
    fprintf(dot, "in%d [label=\"%d x %d x %d\" style=\"\" shape=plaintext]\n", first,
            top->input.height, top->input.width, top->input.channels);
    int index = first;
    do {
        const layer *each = &plan->layers[index];
        fprintf(dot, "n%d [label=\"%s\" width=1.55 %s]\n", index, label_of(each).text,
                layer_convolves(each) ? DOT_CONVOLUTION : "");
        if (each->inputs[0] < first)
            fprintf(dot, "in%d -> n%d\n", first, index);
        for (int i = 0; i < each->input_count; i++)
            if (each->inputs[i] >= first)
                fprintf(dot, "n%d -> n%d\n", each->inputs[i], index);
    } while (++index < plan->layer_count && !starts_column(&plan->layers[index]));
    const layer *next = &plan->layers[index];
    if (index < plan->layer_count && next->input_count > 1) {
        fprintf(dot, "sum%d [label=sum width=1.55]\n", first);
        for (int i = 0; i < next->input_count; i++)
            fprintf(dot, "%s%d -> sum%d\n", next->inputs[i] < first ? "in" : "n",
                    next->inputs[i] < first ? first : next->inputs[i], first);
    }
    fputs("}\n", dot);
    return index;
}

bool draw_layers(picture *drawing, const network_plan *plan) {
    FILE *dot = network_drawing_begin(drawing);
    phrase tops = {""};
    for (int first = 1; first < plan->layer_count; first = put_column(dot, plan, first))
        phrase_add(&tops, "%sin%d", first > 1 ? " -> " : "", first);
    return network_drawing_end(drawing, &tops);
}
