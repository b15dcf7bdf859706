/* The vector and number types. This folder is compiled once for each instruction set, and all that
 * differs between those builds is here. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/integers.h"

#if defined(__AVX512F__)
#include <immintrin.h>
constexpr int LANES = 16;
constexpr int REGISTERS = 32;
#elif defined(__AVX2__)
#include <immintrin.h>
constexpr int LANES = 8;
constexpr int REGISTERS = 16;
#elif defined(__aarch64__)
constexpr int LANES = 4;
constexpr int REGISTERS = 32;
#else
constexpr int LANES = 4;
constexpr int REGISTERS = 16;
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float vector __attribute__((vector_size(4 * LANES)));
typedef int32_t vector_mask __attribute__((vector_size(4 * LANES)));
typedef vector vector_in_memory __attribute__((aligned(4), may_alias));

/* Channels and units are padded with zeros to whole vectors of every build. */
static inline int padded(int channels) {
    return divide_up(channels, 16) * 16;
}

INLINE vector splat(float value) {
    return value - (vector){0};
}

INLINE vector load(const float *from) {
    return *(const vector_in_memory *)from;
}

INLINE void store(float *to, vector value) {
    *(vector_in_memory *)to = value;
}

INLINE vector where(vector_mask kept, vector value) {
    return (vector)(kept & (vector_mask)value);
}

/* `b` if either is a NaN. */
INLINE vector maximum(vector a, vector b) {
#if defined(__AVX512F__)
    return _mm512_max_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_max_ps(a, b);
#else
    vector_mask greater = a > b;
    return (vector)((greater & (vector_mask)a) | (~greater & (vector_mask)b));
#endif
}

/* `b` if either is a NaN. */
INLINE vector minimum(vector a, vector b) {
#if defined(__AVX512F__)
    return _mm512_min_ps(a, b);
#else
    return -maximum(-a, -b);
#endif
}

/* Lets a NaN through, so that a diverged network shows. */
INLINE vector relu(vector value) {
    return maximum(splat(0), value);
}

/* A `cell` is how feature maps and the factors of products are stored. A `word` is 32 bits of
 * cells: a product takes one word from each factor at a time, and always sums in fp32. */
typedef float word __attribute__((may_alias));

#ifdef __AVX512BF16__
typedef uint16_t cell;
constexpr int CELLS_PER_WORD = 2;

INLINE vector load_cells(const cell *from) {
    return (vector)_mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_epi16(from)), 16);
}

INLINE void store_cells(cell *to, vector value) {
    _mm256_storeu_epi16(to, (__m256i)_mm512_cvtneps_pbh(value));
}

/* Lane i of the result holds lane i of each of `rows`. */
INLINE vector words_of(const vector rows[CELLS_PER_WORD]) {
    const vector_mask lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    __m512i both = (__m512i)_mm512_cvtne2ps_pbh(rows[1], rows[0]);
    return (vector)_mm512_permutexvar_epi16((__m512i)(lanes | (lanes + 16) << 16), both);
}

INLINE vector add_word_products(vector sum, vector a, vector b) {
    return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b);
}
#else
typedef float cell;
constexpr int CELLS_PER_WORD = 1;

INLINE vector load_cells(const cell *from) {
    return load(from);
}

INLINE void store_cells(cell *to, vector value) {
    store(to, value);
}

INLINE vector words_of(const vector rows[CELLS_PER_WORD]) {
    return rows[0];
}

INLINE vector add_word_products(vector sum, vector a, vector b) {
    return sum + a * b;
}
#endif
