#include "data/units.h"

#include <stdlib.h>

#include "base/memory.h"

/* Such as "a/1.tif (0 to 1)", in a new string. */
static char *with_levels(picture_list pictures, const picture_facts *facts, int i) {
    char *path = tree_full_path(pictures.files, pictures.indices[i]);
    char *text = text_format("%s (%g to %g)", path, facts[i].levels.low, facts[i].levels.high);
    free(path);
    return text;
}

bool units_agree(picture_list pictures, const picture_facts *facts, pixel_range range) {
    int counts[2][2] = {}, examples[2][2] = {}; /* (is floating-point, turns blank) */
    for (int i = 0; i < pictures.count; i++) {
        const bool blank = pixel_range_blanks(range, facts[i].levels);
        if (pixel_range_is_set(facts[i].levels) && !counts[facts[i].is_float][blank]++)
            examples[facts[i].is_float][blank] = i;
    }
    for (int kind = 0; kind < 2; kind++) {
        if (counts[kind][true] <= counts[kind][false] || !counts[!kind][false])
            continue;
        char *blank = with_levels(pictures, facts, examples[kind][true]),
             *sound = with_levels(pictures, facts, examples[!kind][false]);
        fail("%s and %s are in different units, so %d such as the first would turn black or white; "
             "save all in one unit",
             blank, sound, counts[kind][true]);
        free(sound);
        free(blank);
        return false;
    }
    return true;
}

void units_tell_of_blanks(picture_list pictures, const picture_facts *facts, pixel_range range) {
    int count = 0, first = 0;
    for (int i = 0; i < pictures.count; i++)
        if (pixel_range_blanks(range, facts[i].levels) && !count++)
            first = i;
    if (!count)
        return;
    char *example = with_levels(pictures, facts, first);
    notice("the training pictures run from %g to %g, so %d such as %s will be nearly black or "
           "white; all must be in one unit",
           range.low, range.high, count, example);
    free(example);
}
