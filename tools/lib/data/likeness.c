#include "data/likeness.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

constexpr int UNKNOWNS = 6;

/* Only the disc inside each picture is compared, since turning leaves the corners blank. */
constexpr float CENTRE = (SKETCH_SIDE - 1) / 2.0f;
constexpr float RADIUS = CENTRE - 1;

/* Takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0), both from the centre. */
typedef struct {
    float xx, xy, x0, yx, yy, y0;
} affine;

static affine map_between(const landmark *from, const landmark *to) {
    const float side = from->mirrored == to->mirrored ? 1 : -1, zoom = to->size / from->size;
    const float angle = to->angle - side * from->angle;
    const float cosine = zoom * cosf(angle), sine = zoom * sinf(angle);
    affine map = {cosine, -sine * side, 0, sine, cosine * side, 0};
    map.x0 = to->x - CENTRE - map.xx * (from->x - CENTRE) - map.xy * (from->y - CENTRE);
    map.y0 = to->y - CENTRE - map.yx * (from->x - CENTRE) - map.yy * (from->y - CENTRE);
    return map;
}

static bool is_plausible(affine map) {
    constexpr float MOST_ZOOM = 2.2f;
    constexpr float MOST_STRETCH = 1.6f;
    const float area = fabsf(map.xx * map.yy - map.xy * map.yx);
    const float squares = map.xx * map.xx + map.xy * map.xy + map.yx * map.yx + map.yy * map.yy;
    return area * MOST_ZOOM * MOST_ZOOM > 1 && area < MOST_ZOOM * MOST_ZOOM &&
           squares < area * (MOST_STRETCH + 1 / MOST_STRETCH);
}

static float value_at(const band *of, float x, float y) {
    const int left = (int)x, top = (int)y;
    const int8_t *upper = &of->at[top][left], *lower = &of->at[top + 1][left];
    const float across = x - (float)left, down = y - (float)top;
    return (1 - down) * ((float)upper[0] + across * (float)(upper[1] - upper[0])) +
           down * ((float)lower[0] + across * (float)(lower[1] - lower[0]));
}

/* Sums over the overlap. The rows are those of the least-squares step toward a better map: the
 * normal matrix, then its right-hand side. They are padded for vector instructions. */
typedef struct {
    float rows[UNKNOWNS][8];
    float correlation;
} comparison;

static comparison compare(const band *a, const band *b, affine map, int stride) {
    constexpr float LEAST_OVERLAP = 0.5f;
    comparison sums = {0};
    float aa = 1, ab = 0, bb = 1;
    int points = 0, shared = 0;
    for (int row = 1; row < SKETCH_SIDE - 1; row += stride)
        for (int column = 1; column < SKETCH_SIDE - 1; column += stride) {
            const float x = (float)column - CENTRE, y = (float)row - CENTRE;
            if (x * x + y * y > RADIUS * RADIUS)
                continue;
            points++;
            const float u = map.xx * x + map.xy * y + map.x0, v = map.yx * x + map.yy * y + map.y0;
            if (!(u * u + v * v <= RADIUS * RADIUS))
                continue;
            shared++;
            const float here = a->at[row][column], there = value_at(b, u + CENTRE, v + CENTRE);
            aa += here * here;
            ab += here * there;
            bb += there * there;
            const float dx = (float)(a->at[row][column + 1] - a->at[row][column - 1]) / 2;
            const float dy = (float)(a->at[row + 1][column] - a->at[row - 1][column]) / 2;
            const float terms[8] = {dx * x, dx * y, dx, dy * x, dy * y, dy, here - there};
#pragma GCC unroll 6
            for (int i = 0; i < UNKNOWNS; i++)
                for (int j = 0; j < 8; j++)
                    sums.rows[i][j] += terms[i] * terms[j];
        }
    sums.correlation = (float)shared < LEAST_OVERLAP * (float)points ? 0 : ab / sqrtf(aa * bb);
    return sums;
}

/* One step of Lucas and Kanade's alignment. The damping keeps the matrix positive definite. */
static affine improved(affine map, const comparison *sums) {
    double normal[UNKNOWNS * UNKNOWNS], step[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++) {
        for (int j = 0; j < UNKNOWNS; j++)
            normal[i * UNKNOWNS + j] = i == j ? 1.01 * sums->rows[i][j] + 1 : sums->rows[i][j];
        step[i] = sums->rows[i][UNKNOWNS];
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(normal, UNKNOWNS, UNKNOWNS);
    gsl_vector_view vector = gsl_vector_view_array(step, UNKNOWNS);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
    const affine by = {1 + (float)step[0], (float)step[1],     (float)step[2],
                       (float)step[3],     1 + (float)step[4], (float)step[5]};
    return (affine){
        map.xx * by.xx + map.xy * by.yx,          map.xx * by.xy + map.xy * by.yy,
        map.xx * by.x0 + map.xy * by.y0 + map.x0, map.yx * by.xx + map.yy * by.yx,
        map.yx * by.xy + map.yy * by.yy,          map.yx * by.x0 + map.yy * by.y0 + map.y0};
}

/* Improves `map` while that pays, and returns the last correlation. */
static float align(const band *a, const band *b, affine *map, int stride) {
    constexpr int MOST_STEPS = 12;
    float best = 0;
    for (int step = 0; step < MOST_STEPS && is_plausible(*map); step++) {
        const comparison sums = compare(a, b, *map, stride);
        /* A poor match must gain quickly to be worth another step. */
        if (sums.correlation <= best + (1 - best) / 25)
            return sums.correlation;
        best = sums.correlation;
        *map = improved(*map, &sums);
    }
    return is_plausible(*map) ? best : 0;
}

/* The overlap is measured in `close`, the picture that shows things larger. */
static float likeness_within(const sketch *close, const sketch *wide, affine map) {
    constexpr float LEAST_COARSE = 0.7f;
    constexpr float LEAST_FINE = 0.5f;
    if (align(&close->coarse, &wide->coarse, &map, 3) < LEAST_COARSE ||
        align(&close->fine, &wide->fine, &map, 2) < LEAST_FINE)
        return 0;
    return compare(&close->fine, &wide->fine, map, 1).correlation;
}

float likeness_of(const sketch *a, const landmark *in_a, const sketch *b, const landmark *in_b) {
    return in_a->size >= in_b->size ? likeness_within(a, b, map_between(in_a, in_b))
                                    : likeness_within(b, a, map_between(in_b, in_a));
}
