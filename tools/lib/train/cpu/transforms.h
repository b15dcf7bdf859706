/* The one-dimensional transforms of Winograd's F(4, 3) (Lavin and Gray, 2016), and their adjoints.
 * It interpolates at 0, +-2/3, +-3/2 and infinity, which rounds far less than 0, +-1 and +-2. */
#pragma once

#include "train/cpu/vector.h"

constexpr float NEAR = 2.0f / 3;
constexpr float NEAR2 = 4.0f / 9;
constexpr float NEAR3 = 8.0f / 27;
constexpr float FAR = 1.5f;
constexpr float FAR2 = 2.25f;
constexpr float FAR3 = 3.375f;
constexpr float SQUARES = 97.0f / 36; /* NEAR2 + FAR2 */
constexpr float NEAR_WEIGHT = -81.0f / 130;
constexpr float FAR_WEIGHT = 8.0f / 65; /* Lagrange's divisors */

typedef void transform(vector *out, const vector *in);

INLINE void input_to_points(vector *m /* 6 */, const vector *d /* 6 */) {
    vector near_even = d[4] - FAR2 * d[2], near_odd = d[3] - FAR2 * d[1];
    vector far_even = d[4] - NEAR2 * d[2], far_odd = d[3] - NEAR2 * d[1];
    m[0] = d[0] + d[4] - SQUARES * d[2];
    m[1] = near_even + NEAR * near_odd;
    m[2] = near_even - NEAR * near_odd;
    m[3] = far_even + FAR * far_odd;
    m[4] = far_even - FAR * far_odd;
    m[5] = d[1] + d[5] - SQUARES * d[3];
}

INLINE void points_to_input(vector *d /* 6 */, const vector *m /* 6 */) {
    vector near_even = m[1] + m[2], near_odd = m[1] - m[2];
    vector far_even = m[3] + m[4], far_odd = m[3] - m[4];
    d[0] = m[0];
    d[1] = m[5] - FAR * near_odd - NEAR * far_odd;
    d[2] = -SQUARES * m[0] - FAR2 * near_even - NEAR2 * far_even;
    d[3] = NEAR * near_odd + FAR * far_odd - SQUARES * m[5];
    d[4] = m[0] + near_even + far_even;
    d[5] = m[5];
}

INLINE void points_to_output(vector *y /* 4 */, const vector *m /* 6 */) {
    vector near_even = m[1] + m[2], near_odd = m[1] - m[2];
    vector far_even = m[3] + m[4], far_odd = m[3] - m[4];
    y[0] = m[0] + near_even + far_even;
    y[1] = NEAR * near_odd + FAR * far_odd;
    y[2] = NEAR2 * near_even + FAR2 * far_even;
    y[3] = m[5] + NEAR3 * near_odd + FAR3 * far_odd;
}

INLINE void output_to_points(vector *m /* 6 */, const vector *y /* 4 */) {
    vector near_even = y[0] + NEAR2 * y[2], near_odd = y[1] + NEAR2 * y[3];
    vector far_even = y[0] + FAR2 * y[2], far_odd = y[1] + FAR2 * y[3];
    m[0] = y[0];
    m[1] = near_even + NEAR * near_odd;
    m[2] = near_even - NEAR * near_odd;
    m[3] = far_even + FAR * far_odd;
    m[4] = far_even - FAR * far_odd;
    m[5] = y[3];
}

INLINE void filter_to_points(vector *m /* 6 */, const vector *g /* 3 */) {
    vector near_even = NEAR_WEIGHT * (g[0] + NEAR2 * g[2]);
    vector far_even = FAR_WEIGHT * (g[0] + FAR2 * g[2]);
    m[0] = g[0];
    m[1] = near_even + NEAR_WEIGHT * NEAR * g[1];
    m[2] = near_even - NEAR_WEIGHT * NEAR * g[1];
    m[3] = far_even + FAR_WEIGHT * FAR * g[1];
    m[4] = far_even - FAR_WEIGHT * FAR * g[1];
    m[5] = g[2];
}

INLINE void points_to_filter(vector *g /* 3 */, const vector *m /* 6 */) {
    vector near_even = NEAR_WEIGHT * (m[1] + m[2]), far_even = FAR_WEIGHT * (m[3] + m[4]);
    g[0] = m[0] + near_even + far_even;
    g[1] = NEAR_WEIGHT * NEAR * (m[1] - m[2]) + FAR_WEIGHT * FAR * (m[3] - m[4]);
    g[2] = m[5] + NEAR2 * near_even + FAR2 * far_even;
}

/* Applies `along` to the rows, then the columns, of a square of `from` vectors a side that lies in
 * memory at these strides. The result has `to` vectors a side. */
INLINE void transform_square(vector out[6][6], const float *in, ptrdiff_t row, ptrdiff_t column,
                             transform *along, int from, int to) {
    vector half[6][6], line[6], result[6];
    UNROLLED for (int i = 0; i < from; i++) {
        UNROLLED for (int j = 0; j < from; j++) {
            line[j] = load(in + i * row + j * column);
        }
        along(half[i], line);
    }
    UNROLLED for (int j = 0; j < to; j++) {
        UNROLLED for (int i = 0; i < from; i++) {
            line[i] = half[i][j];
        }
        along(result, line);
        UNROLLED for (int i = 0; i < to; i++) {
            out[i][j] = result[i];
        }
    }
}

/* Over a square, in the order that `transform_square` finishes it. */
// NOLINTBEGIN(bugprone-macro-parentheses): i and j are declared here
#define FOR_SQUARE(i, j, side) \
    UNROLLED for (int j = 0; j < (side); j++) UNROLLED for (int i = 0; i < (side); i++)
// NOLINTEND(bugprone-macro-parentheses)
