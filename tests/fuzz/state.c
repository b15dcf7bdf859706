#include <stdint.h>

#include "base/error.h"
#include "search/search.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Every method can go on from any state that it accepts. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const network_frame frame = {.input = {8, 8, 1}, .classes = 2};
    search_space space;
    must(space_of_networks(&space, SPACE_PAPER, (int[]){2, 3}, 2, &frame));
    cJSON *json = cJSON_ParseWithLength((const char *)bytes, size);
    for (int method = 0; method_at(method); method++) {
        search_settings settings = {.space = &space, .method = method_at(method), .flock = 2};
        search_state search;
        crow_move moves[2];
        if (!search_from_json(&search, &settings, json))
            continue;
        search_propose(&search, moves);
        search_absorb(&search, moves, (double[]){0.5, FITNESS_FAILED});
        search_free(&search);
    }
    cJSON_Delete(json);
    return 0;
}
