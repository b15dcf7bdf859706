/* What every unit test includes: cmocka, after the headers that it needs, and our assertions. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* False if either value is NaN or infinite. cmocka's own comparison of floats accepts NaN. */
static inline bool is_close(double found, double expected, double tolerance) {
    return isfinite(found - expected) && fabs(found - expected) <= tolerance;
}

static inline void assert_close_at(double found, double expected, double tolerance,
                                   const char *expression, const char *file, int line) {
    if (is_close(found, expected, tolerance))
        return;
    print_error("%s is %.9g, not within %g of %.9g\n", expression, found, tolerance, expected);
    _fail(file, line);
}

/* `tolerance` is absolute. */
#define assert_close(found, ...) assert_close_at(found, __VA_ARGS__, #found, __FILE__, __LINE__)
