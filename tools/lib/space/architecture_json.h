/* An architecture as a graph in JSON, with each stage's nodes numbered from 1:
 *
 *     {"stages": [{"nodes": 3, "edges": [[1, 3]]}, {"nodes": 4, "edges": [[1, 2], [2, 4]]}]}
 *
 * In the wide space a stage also has "width" and "skip", and the whole "dense" and "rate". */
#pragma once

#include <cjson/cJSON.h>

#include "space/architecture.h"

cJSON *architecture_to_json(const architecture *network);

/* Also takes a graph as a person writes it: the list of stages alone, without "nodes" where the
 * edges tell, without "skip" or "rate", and with the nodes in any order that has no cycle. */
[[nodiscard]] bool architecture_from_json(const cJSON *json, architecture *network);
