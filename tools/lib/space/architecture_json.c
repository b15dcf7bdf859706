#include "space/architecture_json.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "space/reading.h"

static cJSON *edges_to_json(const stage_graph *graph) {
    cJSON *edges = cJSON_CreateArray();
    for (int node = 0; node < graph->node_count; node++)
        for (int source = 0; source < node; source++)
            if (graph->inputs[node] >> source & 1)
                cJSON_AddItemToArray(edges, cJSON_CreateIntArray((int[]){source + 1, node + 1}, 2));
    return edges;
}

cJSON *architecture_to_json(const architecture *network) {
    cJSON *json = cJSON_CreateObject();
    cJSON *stages = cJSON_AddArrayToObject(json, "stages");
    for (int index = 0; index < network->stage_count; index++) {
        cJSON *stage = cJSON_CreateObject();
        cJSON_AddNumberToObject(stage, "nodes", network->graphs[index].node_count);
        cJSON_AddItemToObject(stage, "edges", edges_to_json(&network->graphs[index]));
        if (network->wide) {
            cJSON_AddNumberToObject(stage, "width", network->widths[index]);
            cJSON_AddBoolToObject(stage, "skip", network->skips[index]);
        }
        cJSON_AddItemToArray(stages, stage);
    }
    if (network->wide) {
        cJSON_AddNumberToObject(json, "dense", network->dense);
        cJSON_AddNumberToObject(json, "rate", network->rate_percent / 100.0);
    }
    return json;
}

static const cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* A misspelled field would otherwise be dropped, and give another network. `known` ends in nullptr.
 */
static bool has_only(const cJSON *object, const char *const *known) {
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : nullptr; item;
         item = item->next) {
        const char *const *name = known;
        while (*name && strcmp(*name, item->string) != 0)
            name++;
        if (!*name)
            return fail("the field \"%.40s\" is unknown here", item->string);
        if (field(object, *name) != item)
            return fail("the field \"%s\" is given twice", *name);
    }
    return true;
}

static bool read_node(const cJSON *item, int node_count, int *node) {
    double number = cJSON_GetNumberValue(item);
    bool valid = number >= 1 && number <= node_count && number == floor(number);
    *node = valid ? (int)number - 1 : 0;
    return valid;
}

/* Renumbers the nodes so that each comes after its inputs. Those in order keep their numbers. */
static bool sort_nodes(const node_set *inputs, stage_graph *graph) {
    int order[MAX_NODES] = {0};
    unsigned placed = 0;
    for (int place = 0; place < graph->node_count; place++) {
        int node = 0;
        while (node < graph->node_count && ((placed >> node & 1) || (inputs[node] & ~placed)))
            node++;
        if (node == graph->node_count)
            return fail("its edges form a cycle");
        order[place] = node;
        placed |= 1U << node;
        for (int earlier = 0; earlier < place; earlier++)
            graph->inputs[place] |= (node_set)((inputs[node] >> order[earlier] & 1) << earlier);
    }
    return true;
}

static bool read_graph(const cJSON *stage, stage_graph *graph) {
    int most = MAX_NODES, used = 2;
    if (field(stage, "nodes") && !json_integer(stage, "nodes", 2, MAX_NODES, &most))
        return false;
    const cJSON *edges = field(stage, "edges");
    if (!cJSON_IsArray(edges))
        return fail("\"edges\" must be a list such as [[1, 2], [2, 3]]");
    node_set inputs[MAX_NODES] = {0};
    for (const cJSON *edge = edges->child; edge; edge = edge->next) {
        int from, to;
        if (!cJSON_IsArray(edge) || cJSON_GetArraySize(edge) != 2 ||
            !read_node(edge->child, most, &from) || !read_node(edge->child->next, most, &to))
            return fail("an edge must be [from, to], with nodes from 1 to %d", most);
        inputs[to] |= (node_set)(1U << from);
        used = from >= used ? from + 1 : used;
        used = to >= used ? to + 1 : used;
    }
    graph->node_count = field(stage, "nodes") ? most : used;
    return sort_nodes(inputs, graph);
}

static bool read_stage(const cJSON *stage, int index, architecture *network) {
    if (!has_only(stage, (const char *const[]){"nodes", "edges", "width", "skip", nullptr}) ||
        !read_graph(stage, &network->graphs[index]))
        return false;
    const cJSON *skip = field(stage, "skip");
    if (!network->wide)
        return (!skip && !field(stage, "width")) ||
               fail("a wide graph needs \"dense\" too, and a \"width\" for every stage");
    if (skip && !cJSON_IsBool(skip))
        return fail("\"skip\" must be true or false");
    network->skips[index] = cJSON_IsTrue(skip);
    return json_integer(stage, "width", 1, MAX_WIDTH, &network->widths[index]);
}

static bool read_head(const cJSON *json, architecture *network) {
    double rate = 1;
    return json_integer(json, "dense", 0, MAX_DENSE, &network->dense) &&
           (!field(json, "rate") || json_number(json, "rate", &rate)) &&
           rate_in_percent(rate, &network->rate_percent);
}

bool architecture_from_json(const cJSON *json, architecture *network) {
    const cJSON *stages = cJSON_IsArray(json) ? json : field(json, "stages");
    *network = (architecture){.stage_count = cJSON_GetArraySize(stages),
                              .wide = field(json, "dense") || field(json, "rate")};
    if (!cJSON_IsArray(stages) || network->stage_count < 1 || network->stage_count > MAX_STAGES)
        return fail("a graph needs \"stages\", a list of 1 to %d", MAX_STAGES);
    if (!has_only(json, (const char *const[]){"stages", "dense", "rate", nullptr}))
        return false;
    for (int index = 0; index < network->stage_count; index++)
        if (!read_stage(cJSON_GetArrayItem(stages, index), index, network))
            return fail("stage %d: %s", index + 1, failure());
    return !network->wide || read_head(json, network);
}
