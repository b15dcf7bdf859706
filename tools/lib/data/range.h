/* How deep pixels, of 16 or 32 bits or floating point, become the 8 bits that a network takes. */
#pragma once

#include <cjson/cJSON.h>
#include <math.h>
#include <stdint.h>

/* The values that become 0 and 255. It never applies to 8-bit pictures, and is {0, 0} for a data
 * set or a model that was made from those alone. */
typedef struct {
    double low, high;
} pixel_range;

static inline bool pixel_range_is_set(pixel_range range) {
    return range.low < range.high;
}

static inline bool pixel_range_equal(pixel_range a, pixel_range b) {
    return a.low == b.low && a.high == b.high;
}

/* Linear, clipped and rounded. NaN becomes 0. */
static inline uint8_t pixel_range_map(pixel_range range, double value) {
    const double level = (value - range.low) * (255 / (range.high - range.low));
    return level >= 255 ? 255 : level > 0 ? (uint8_t)lround(level) : 0;
}

/* Whether a picture with these lowest and highest values would turn nearly black or white: it gets
 * under a hundredth of the grey levels, or two thirds of its values' span is clipped. */
bool pixel_range_blanks(pixel_range range, pixel_range levels);

/* A range for pictures with these lowest and highest values. It passes over the most extreme
 * hundredth of them, and has round ends, so that one more picture rarely changes it. */
pixel_range pixel_range_covering(const pixel_range *levels, int count);

/* Adds "pixel_range": [low, high] to `object`, if the range is set. */
void pixel_range_to_json(pixel_range range, cJSON *object);

/* Gives {0, 0} where `object` has no "pixel_range". */
[[nodiscard]] bool pixel_range_from_json(const cJSON *object, pixel_range *range);
