#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "network/plan_json.h"
#include "space/architecture_json.h"
#include "space/space.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Whatever was accepted prints as a genome that reads back the same. */
static void check(const architecture *network) {
    const network_frame frame = {.input = {64, 64, 3}, .classes = 10, .dense = 64};
    genome_text printed = architecture_print(network);
    architecture again;
    if (!architecture_parse(printed.text, &again) ||
        strcmp(architecture_print(&again).text, printed.text) != 0 ||
        !architecture_plan(network, &frame, &(network_plan){0}))
        abort();
}

/* The input serves as a genome, as a graph and as a plan. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    cJSON *json = cJSON_Parse(text);
    architecture network;
    network_plan plan;
    if (architecture_parse(text, &network) || architecture_from_json(json, &network))
        check(&network);
    const network_frame frame = {.input = {9, 33, 3}, .classes = 10, .dense = 64};
    if ((plan_from_json(json, &plan) || plan_of_genome(text, &frame, &plan)) &&
        plan_flops(&plan) < 1)
        abort();
    cJSON_Delete(json);
    free(text);
    return 0;
}
