#include "run/run.h"

#include <stdlib.h>

#include "settings/setting_table.h"
#include "settings/settings_json.h"

void run_to_view(run_context *run, cJSON *settings) {
    *run = (run_context){0};
    must(settings_from_json(settings, &run->setting));
    run_derive_to_view(run);
}

int setting_list(const char *text, int *values, int room) {
    int count = 0;
    for (char *end; text && *text; text = end + (*end != '\0'), count++) {
        int value = (int)strtol(text, &end, 10);
        if (count < room)
            values[count] = value;
    }
    return count;
}
