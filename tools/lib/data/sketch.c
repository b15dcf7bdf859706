#include "data/sketch.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"

constexpr int SIDE = SKETCH_SIDE;

/* Level n of the scale space is blurred by FIRST_BLUR * BLUR_STEP^n pixels. */
constexpr int LEVELS = 8;
constexpr float FIRST_BLUR = 0.8f;
constexpr float BLUR_STEP = 1.32f;

typedef struct {
    float at[SIDE][SIDE];
} plane;

static int clamped(int place, int side) {
    return place < 0 ? 0 : smaller(place, side - 1);
}

/* The source pixels that one pixel of a sketch averages, under a triangle. */
typedef struct {
    float centre, radius;
    int first, last;
} footprint;

static footprint footprint_of(int place, int source_side) {
    const float step = (float)source_side / SIDE;
    const float centre = ((float)place + 0.5f) * step - 0.5f, radius = step > 1 ? step : 1;
    return (footprint){centre, radius, clamped((int)(centre - radius + 1), source_side),
                       clamped((int)(centre + radius), source_side)};
}

/* Resamples each of `rows` rows to SIDE values, and writes it as a column. */
static void resample_across(const float *in, int rows, int length, float *out) {
    for (int place = 0; place < SIDE; place++) {
        const footprint under = footprint_of(place, length);
        float *column = memset(out + (size_t)place * rows, 0, rows * sizeof *out), total = 0;
        for (int i = under.first; i <= under.last; i++) {
            const float weight = under.radius - fabsf((float)i - under.centre);
            total += weight;
            for (int row = 0; row < rows; row++)
                column[row] += weight * in[row * length + i];
        }
        for (int row = 0; row < rows; row++)
            column[row] /= total;
    }
}

static void resample_grey(const uint8_t *pixels, shape image, plane *grey) {
    const int area = image.height * image.width;
    float *levels = allocate(area + (size_t)SIDE * image.height, sizeof *levels);
    for (int i = 0; i < area; i++, pixels += image.channels)
        levels[i] = image.channels < 3
                        ? (float)pixels[0]
                        : (float)(77 * pixels[0] + 150 * pixels[1] + 29 * pixels[2]) / 256;
    resample_across(levels, image.height, image.width, levels + area);
    resample_across(levels + area, SIDE, image.height, (float *)grey->at);
    free(levels);
}

/* Blurs each column, and writes it as a row. */
static void blur_down(const plane *in, const float *weights, int reach, plane *out) {
    for (int y = 0; y < SIDE; y++) {
        float sums[SIDE];
        for (int x = 0; x < SIDE; x++)
            sums[x] = weights[0] * in->at[y][x];
        for (int gap = 1; gap <= reach; gap++) {
            const float *above = in->at[clamped(y - gap, SIDE)],
                        *below = in->at[clamped(y + gap, SIDE)];
#pragma GCC unroll 12
            for (int x = 0; x < SIDE; x++)
                sums[x] += weights[gap] * (above[x] + below[x]);
        }
        for (int x = 0; x < SIDE; x++)
            out->at[x][y] = sums[x];
    }
}

static void blur(const plane *in, float deviation, plane *out) {
    const int reach = (int)(2.5f * deviation + 0.5f);
    float weights[SIDE] = {1}, total = 1;
    for (int gap = 1; gap <= reach; gap++) {
        weights[gap] = expf((float)(-gap * gap) / (2 * deviation * deviation));
        total += 2 * weights[gap];
    }
    for (int gap = 0; gap <= reach; gap++)
        weights[gap] /= total;
    plane turned;
    blur_down(in, weights, reach, &turned);
    blur_down(&turned, weights, reach, out);
}

static float blur_of(float level) {
    return FIRST_BLUR * powf(BLUR_STEP, level);
}

static void subtract(const plane *restrict a, const plane *restrict b, plane *restrict difference) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            difference->at[y][x] = a->at[y][x] - b->at[y][x];
}

/* Returns the band's mean square. The floor keeps the noise of a plain area from being raised. */
static float make_band(const plane *sharp, const plane *soft, band *made) {
    constexpr float NEIGHBOURHOOD = 2.5f;
    constexpr float UNIT = 32;
    plane detail, energy;
    subtract(sharp, soft, &detail);
    float mean = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            energy.at[y][x] = detail.at[y][x] * detail.at[y][x];
            mean += energy.at[y][x] / (SIDE * SIDE);
        }
    blur(&energy, NEIGHBOURHOOD, &energy);
    const float noise_floor = 0.1f + mean / 50;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const float level = UNIT * detail.at[y][x] / sqrtf(energy.at[y][x] + noise_floor);
            made->at[y][x] = (int8_t)(clamped((int)(level + 127.5f), 255) - 127);
        }
    return mean;
}

static float value_at(const plane *of, float x, float y) {
    constexpr float LAST = SIDE - 1.001f;
    x = x < 0 ? 0 : x > LAST ? LAST : x;
    y = y < 0 ? 0 : y > LAST ? LAST : y;
    const int left = (int)x, top = (int)y;
    const float *upper = &of->at[top][left], *lower = &of->at[top + 1][left];
    const float across = x - (float)left, down = y - (float)top;
    return (1 - down) * (upper[0] + across * (upper[1] - upper[0])) +
           down * (lower[0] + across * (lower[1] - lower[0]));
}

/* A pattern holds the low harmonics of three rings around the landmark, and the two steps between
 * the rings' means. Turning a picture shifts the harmonics' phases, and mirroring negates them. */
constexpr int RINGS = 3;
constexpr int SPOKES = 16;
constexpr int HARMONICS = 5;
constexpr float RING_GAP = 1.5f; /* in sizes of the landmark */
static_assert(RINGS * HARMONICS * 2 + RINGS - 1 == PATTERN_SIZE);

typedef struct {
    float complex of[RINGS][1 + HARMONICS];
} ring_harmonics;

static ring_harmonics harmonics_around(const plane *level, const landmark *mark) {
    float complex spokes[SPOKES] = {1, cexpf(2 * (float)M_PI * I / SPOKES)};
    for (int spoke = 2; spoke < SPOKES; spoke++)
        spokes[spoke] = spokes[spoke - 1] * spokes[1];
    ring_harmonics rings = {0};
    for (int ring = 0; ring < RINGS; ring++)
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            const float complex offset = RING_GAP * (float)(ring + 1) * mark->size * spokes[spoke];
            const float value = value_at(level, mark->x + crealf(offset), mark->y + cimagf(offset));
            for (int harmonic = 0; harmonic <= HARMONICS; harmonic++)
                rings.of[ring][harmonic] += value * spokes[spoke * harmonic % SPOKES];
        }
    return rings;
}

static void describe(const plane *level, landmark *mark) {
    ring_harmonics rings = harmonics_around(level, mark);
    mark->angle = cargf(rings.of[0][1] + rings.of[1][1] + rings.of[2][1]);
    const float complex back = cexpf(-I * mark->angle);
    float complex turn = 1;
    for (int harmonic = 1; harmonic <= HARMONICS; harmonic++) {
        turn *= back;
        /* Pictures are weaker in the higher harmonics, which tell them apart no less. */
        for (int ring = 0; ring < RINGS; ring++)
            rings.of[ring][harmonic] *= turn * (float)(harmonic + 1);
    }
    mark->mirrored = cimagf(rings.of[0][2] + rings.of[1][2] + rings.of[2][2]) < 0;
    float values[PATTERN_SIZE], *next = values, squares = 1e-6f;
    for (int ring = 0; ring < RINGS; ring++) {
        if (ring)
            *next++ = crealf(rings.of[ring][0] - rings.of[ring - 1][0]);
        for (int harmonic = 1; harmonic <= HARMONICS; harmonic++) {
            *next++ = crealf(rings.of[ring][harmonic]);
            *next++ = cimagf(rings.of[ring][harmonic]) * (mark->mirrored ? -1.0f : 1.0f);
        }
    }
    for (int i = 0; i < PATTERN_SIZE; i++)
        squares += values[i] * values[i];
    for (int i = 0; i < PATTERN_SIZE; i++)
        mark->pattern[i] = (int8_t)lrintf(values[i] * PATTERN_NORM / sqrtf(squares));
}

typedef struct {
    float x, y, level, strength;
} blob;

/* Whether no neighbour in place or in scale lies further from zero on the same side. */
static bool is_peak(const plane *contrast, int y, int x) {
    const float value = contrast->at[y][x], sign = value < 0 ? -1 : 1;
    static const int scales[] = {0, -1, 1};
    for (int s = 0; s < COUNT_OF(scales); s++)
        for (int row = y - 1; row <= y + 1; row++)
            for (int column = x - 1; column <= x + 1; column++)
                if (sign * contrast[scales[s]].at[row][column] > sign * value)
                    return false;
    return value != 0;
}

/* Of the parabola through three values, from the middle one. */
static float vertex(float before, float middle, float after) {
    const float bend = 2 * middle - before - after;
    return bend != 0 ? (after - before) / (2 * bend) : 0;
}

/* Keeps the list in the order of strength, and returns its new length. */
static int keep_strongest(blob *blobs, int count, int room, blob found) {
    int place = count;
    for (; place > 0 && blobs[place - 1].strength < found.strength; place--)
        if (place < room)
            blobs[place] = blobs[place - 1];
    if (place < room)
        blobs[place] = found;
    return smaller(count + 1, room);
}

/* Blobs are the peaks of the differences between neighbouring levels. */
static int find_blobs(const plane *levels, blob *blobs, int room) {
    plane contrast[LEVELS - 1];
    for (int level = 0; level < LEVELS - 1; level++)
        subtract(&levels[level], &levels[level + 1], &contrast[level]);
    int count = 0;
    for (int level = 1; level < LEVELS - 2; level++) {
        const plane *here = &contrast[level];
        const int margin = (int)(3 * blur_of((float)level)) + 1;
        for (int y = margin; y < SIDE - margin; y++)
            for (int x = margin; x < SIDE - margin; x++) {
                const float value = here->at[y][x];
                if (!is_peak(here, y, x))
                    continue;
                const blob found = {
                    (float)x + vertex(here->at[y][x - 1], value, here->at[y][x + 1]),
                    (float)y + vertex(here->at[y - 1][x], value, here->at[y + 1][x]),
                    (float)level + vertex(here[-1].at[y][x], value, here[1].at[y][x]),
                    fabsf(value)};
                count = keep_strongest(blobs, count, room, found);
            }
    }
    return count;
}

void sketch_make(const uint8_t *pixels, shape image, sketch *made) {
    constexpr float PLAIN_BELOW = 0.01f;
    plane levels[LEVELS];
    resample_grey(pixels, image, &levels[0]);
    blur(&levels[0], FIRST_BLUR, &levels[0]);
    for (int level = 1; level < LEVELS; level++)
        blur(&levels[level - 1], blur_of((float)level - 1) * sqrtf(BLUR_STEP * BLUR_STEP - 1),
             &levels[level]);
    make_band(&levels[0], &levels[2], &made->fine);
    made->landmark_count = 0;
    if (make_band(&levels[3], &levels[6], &made->coarse) < PLAIN_BELOW)
        return;
    /* The whole picture is the first landmark, so that one without blobs has one too. */
    blob blobs[MAX_LANDMARKS] = {{(SIDE - 1) / 2.0f, (SIDE - 1) / 2.0f, LEVELS - 2, 0}};
    made->landmark_count = 1 + find_blobs(levels, blobs + 1, MAX_LANDMARKS - 1);
    for (int i = 0; i < made->landmark_count; i++) {
        made->landmarks[i] =
            (landmark){.x = blobs[i].x, .y = blobs[i].y, .size = blur_of(blobs[i].level + 0.5f)};
        describe(&levels[lrintf(blobs[i].level)], &made->landmarks[i]);
    }
}
