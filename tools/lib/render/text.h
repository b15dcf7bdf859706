/* Short formatted text, and text that stays text in each language that we write. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* Text that needs no release. What does not fit is cut. */
typedef struct {
    char text[2048];
} phrase;

phrase phrase_of(const char *format, ...) PRINTF_LIKE;

void phrase_add(phrase *start, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each is empty for NaN. */
phrase decimal(double value, int places);
phrase percent(double share, int places); /* without the sign */
phrase grouped(double count);             /* 3,153,258 */
phrase significant(double value);         /* three digits, as for a p-value */

/* Such as "1 epoch" and "0.5 epochs". */
phrase counted(double count, const char *noun);

void put_html(FILE *stream, const char *text);
void put_latex(FILE *stream, const char *text);
void put_markdown(FILE *stream, const char *text);

/* As one single-quoted string, in which gnuplot expands nothing. */
void put_gnuplot(FILE *stream, const char *text);

void put_base64(FILE *stream, const unsigned char *bytes, size_t size);
