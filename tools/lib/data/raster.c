#include "data/raster.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define READ_AS(type) (*(type *)memcpy(&(type){}, place, sizeof(type)))

/* IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction. */
static double half_precision(unsigned bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

double number_at(number_type type, const void *values, size_t index) {
    const uint8_t *place = (const uint8_t *)values + index * type.bytes;
    const bool is_float = type.kind == 'f', is_signed = type.kind == 'i';
    switch (type.bytes) {
    case 1:
        return is_signed ? (double)READ_AS(int8_t) : *place;
    case 2:
        return is_float    ? half_precision(READ_AS(uint16_t))
               : is_signed ? READ_AS(int16_t)
                           : READ_AS(uint16_t);
    case 4:
        return is_float ? READ_AS(float) : is_signed ? (double)READ_AS(int32_t) : READ_AS(uint32_t);
    default:
        return is_float    ? READ_AS(double)
               : is_signed ? (double)READ_AS(int64_t)
                           : (double)READ_AS(uint64_t);
    }
}

static size_t area_of(const raster *picture) {
    return (size_t)picture->size.height * picture->size.width;
}

static int colours_of(const raster *picture) {
    return picture->size.channels < 3 ? 1 : 3;
}

static double value_at(const raster *picture, size_t pixel, int channel) {
    return number_at(picture->type, picture->values,
                     picture->planar ? channel * area_of(picture) + pixel
                                     : pixel * picture->size.channels + channel);
}

/* The values that are `dropped` places from either end. */
static pixel_range inner_values(double *values, size_t count, size_t dropped) {
    return (pixel_range){gsl_stats_select(values, 1, count, dropped),
                         gsl_stats_select(values, 1, count, count - 1 - dropped)};
}

pixel_range raster_levels(const raster *picture) {
    constexpr size_t MOST_PIXELS = 1 << 18;
    constexpr size_t VALUES_PER_OUTLIER = 1000;
    constexpr double LARGEST = 1e30; /* maps mark missing data with the largest float */
    const size_t area = area_of(picture), step = (area / MOST_PIXELS) | 1;
    double *values = allocate(area / step + 1, 3 * sizeof *values);
    size_t count = 0;
    for (size_t pixel = 0; pixel < area; pixel += step)
        for (int c = 0; c < colours_of(picture); c++) {
            values[count] = value_at(picture, pixel, c);
            count += fabs(values[count]) < LARGEST;
        }
    const size_t dropped = count / VALUES_PER_OUTLIER + colours_of(picture);
    pixel_range levels =
        count > 2 * dropped ? inner_values(values, count, dropped) : (pixel_range){};
    if (count && !pixel_range_is_set(levels)) /* a few spots on a flat ground are the picture */
        levels = inner_values(values, count, 0);
    free(values);
    return levels;
}

/* The value that means opaque, or 0 where there is no transparency. A scientific camera's further
 * channel, such as near infrared, doesn't end at its type's white. */
static double opaque_value(const raster *picture) {
    const int last = picture->size.channels - 1;
    if (last != 1 && last != 3)
        return 0;
    if (!number_is_deep(picture->type))
        return UINT8_MAX;
    double highest = 0;
    for (size_t pixel = 0; pixel < area_of(picture); pixel++)
        highest = fmax(highest, value_at(picture, pixel, last));
    return highest == (picture->type.kind == 'f' ? 1 : UINT16_MAX) ? highest : 0;
}

void raster_to_rgb(const raster *picture, pixel_range range, uint8_t *rgb) {
    if (!number_is_deep(picture->type))
        range = (pixel_range){0, UINT8_MAX};
    const double opaque = opaque_value(picture);
    const int colours = colours_of(picture);
    for (size_t pixel = 0; pixel < area_of(picture); pixel++, rgb += 3) {
        const int alpha =
            opaque ? pixel_range_map((pixel_range){0, opaque}, value_at(picture, pixel, colours))
                   : UINT8_MAX;
        for (int c = 0; c < colours; c++) {
            const int level = pixel_range_map(range, value_at(picture, pixel, c));
            rgb[c] = (uint8_t)(UINT8_MAX - ((UINT8_MAX - level) * alpha + 127) / UINT8_MAX);
        }
        if (colours == 1)
            rgb[1] = rgb[2] = rgb[0];
    }
}
