#include "data/range.h"

#include <math.h>

#include "base/error.h"

static const char FIELD[] = "pixel_range";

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
