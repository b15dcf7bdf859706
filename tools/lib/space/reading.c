#include "space/reading.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/error.h"

bool text_take(const char **text, const char *word) {
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found)
        *text += strlen(word);
    return found;
}

bool text_take_integer(const char **text, const char *name, int lowest, int highest, int *value) {
    char *end;
    const long number = strtol(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || number < lowest || number > highest)
        return fail("%s must be from %d to %d", name, lowest, highest);
    *text = end;
    *value = (int)number;
    return true;
}

bool rate_in_percent(double factor, int *percent) {
    const double exact = 100 * factor;
    if (!(exact > 0.5 && factor <= MAX_RATE_FACTOR) || fabs(exact - round(exact)) > 1e-9)
        return fail("the rate must be from 0.01 to %d, in hundredths", MAX_RATE_FACTOR);
    *percent = (int)lround(exact);
    return true;
}

bool text_take_rate(const char **text, int *percent) {
    char *end;
    const double factor = strtod(*text, &end);
    const bool plain = end == *text + strspn(*text, "0123456789.");
    *text = end;
    return rate_in_percent(plain ? factor : 0, percent);
}

bool gene_choose(const int *choices, int count, int value, const char *name, uint8_t *gene) {
    for (int choice = 0; choice < count; choice++)
        if (choices[choice] == value) {
            *gene = (uint8_t)choice;
            return true;
        }
    return fail("this search has no %s of %d", name, value);
}
