#include "settings/fields.h"

#include <stdlib.h>

int setting_list(const char *text, int *values, int room) {
    int count = 0;
    for (char *end; text && *text; text = end + (*end != '\0'), count++) {
        int value = (int)strtol(text, &end, 10);
        if (count < room)
            values[count] = value;
    }
    return count;
}
