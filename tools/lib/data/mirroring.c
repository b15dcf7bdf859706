#include "data/mirroring.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

static bool is_suspect_word(const char *word, size_t length) {
    static const char *const suspect[] = {"left",  "right",    "east",      "west",   "clockwise",
                                          "digit", "letter",   "character", "three",  "four",
                                          "five",  "seven",    "nine",      "lhs",    "class",
                                          "label", "category", "sample",    "number", "rhs"};
    for (int i = 0; i < COUNT_OF(suspect); i++)
        if (length == strlen(suspect[i]) && strncasecmp(word, suspect[i], length) == 0)
            return true;
    return false;
}

/* A word ends at anything but a letter, and before the capital in "turnLeft". */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((uint8_t)text[length]) &&
           !(length && isupper((uint8_t)text[length]) && islower((uint8_t)text[length - 1])))
        length++;
    return length;
}

static bool is_suspect(const char *name) {
    if (fnmatch("n[01][0-9][0-9][0-9][0-9][0-9][0-9][0-9]", name, 0) == 0) /* WordNet's things */
        return false;
    int letters = 0;
    for (const char *next = name; *next; next++)
        letters += isalpha((uint8_t)*next) || (uint8_t)*next >= 0xC0; /* or one starts in UTF-8 */
    for (size_t length; *name; name += length ? length : 1) {
        length = word_length(name);
        if (is_suspect_word(name, length))
            return true;
    }
    return letters < 2;
}

/* One such name among hundreds, as ImageNet's "letter opener", is no sign; a pair is. */
bool classes_survive_mirroring(char *const *names, int classes) {
    int suspects = 0;
    for (int c = 0; c < classes; c++)
        suspects += is_suspect(names[c]);
    return suspects < 2;
}
