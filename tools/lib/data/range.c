#include "data/range.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static const char FIELD[] = "pixel_range";

static double power_of_two_from(double value) {
    return exp2(ceil(log2(value)));
}

/* What a sensor of so many bits gives, as 1023 for ten; small values end at 1, 2, 4 or 8. */
static double full_scale(double high) {
    const double top = power_of_two_from(high);
    if (top == 1 << 15) /* no sensor has 15 bits */
        return UINT16_MAX;
    return top >= 16 && high <= top - 1 ? top - 1 : top;
}

static pixel_range rounded(double low, double high) {
    if (low >= 0 && high > 0 && (low <= high / 2 || low == high))
        return (pixel_range){0, full_scale(high)};
    if (low >= high)
        return (pixel_range){low, low + fmax(1, -low)};
    /* Values far from zero or on both sides of it, such as kelvins or heights. */
    const double step = power_of_two_from(high - low) / 4;
    return (pixel_range){floor(low / step) * step, ceil(high / step) * step};
}

pixel_range pixel_range_covering(const pixel_range *levels, int count) {
    if (!count)
        return (pixel_range){};
    double *lows = allocate(count, sizeof *lows), *highs = allocate(count, sizeof *highs);
    for (int i = 0; i < count; i++) {
        lows[i] = levels[i].low;
        highs[i] = levels[i].high;
    }
    const int dropped = (count + 90) / 100;
    const pixel_range range = rounded(gsl_stats_select(lows, 1, count, dropped),
                                      gsl_stats_select(highs, 1, count, count - 1 - dropped));
    free(highs);
    free(lows);
    return range;
}

bool pixel_range_blanks(pixel_range range, pixel_range levels) {
    const double kept = fmin(levels.high, range.high) - fmax(levels.low, range.low);
    return pixel_range_is_set(range) && pixel_range_is_set(levels) &&
           (kept < (range.high - range.low) / 100 || kept < (levels.high - levels.low) / 3);
}

void pixel_range_to_json(pixel_range range, cJSON *object) {
    if (pixel_range_is_set(range))
        cJSON_AddItemToObject(object, FIELD,
                              cJSON_CreateDoubleArray((double[]){range.low, range.high}, 2));
}

bool pixel_range_from_json(const cJSON *object, pixel_range *range) {
    *range = (pixel_range){};
    const cJSON *ends = cJSON_GetObjectItemCaseSensitive(object, FIELD);
    if (!ends)
        return true;
    *range = (pixel_range){cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 0)),
                           cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 1))};
    return (cJSON_GetArraySize(ends) == 2 && pixel_range_is_set(*range) &&
            isfinite(range->high - range->low)) ||
           fail("'%s' must be two numbers, the lower first", FIELD);
}
