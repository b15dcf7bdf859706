#pragma once

#include <stddef.h>

static inline int divide_up(int count, int step) {
    return (count + step - 1) / step;
}

static inline int smaller(int a, int b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}
