#include "render/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

phrase phrase_of(const char *format, ...) {
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

void phrase_add(phrase *start, const char *format, ...) {
    size_t used = strlen(start->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(start->text + used, sizeof start->text - used, format, arguments);
    va_end(arguments);
}

phrase decimal(double value, int places) {
    return isnan(value) ? (phrase){""} : phrase_of("%.*f", places, value);
}

phrase percent(double share, int places) {
    return decimal(100 * share, places);
}

phrase grouped(double count) {
    phrase digits = decimal(count, 0), made = {""};
    for (const char *digit = digits.text; *digit; digit++)
        phrase_add(&made, "%s%c", digit > digits.text && strlen(digit) % 3 == 0 ? "," : "", *digit);
    return made;
}

phrase significant(double value) {
    if (isnan(value) || value >= 100)
        return decimal(value, 0);
    return phrase_of("%#.3g", value);
}

phrase counted(double count, const char *noun) {
    return phrase_of("%g %s%s", count, noun, count == 1 ? "" : "s");
}

/* Writes each of `special` as the replacement at its place. No text may start a new line. */
static void put_replacing(FILE *stream, const char *text, const char *special,
                          const char *const *replacements) {
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(replacements[found - special], stream);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

void put_html(FILE *stream, const char *text) {
    put_replacing(stream, text, "&<>\"'",
                  (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"});
}

void put_latex(FILE *stream, const char *text) {
    put_replacing(stream, text, "#$%&_{}\\~^<>|[*`-",
                  (const char *const[]){"\\#", "\\$", "\\%", "\\&", "\\_", "\\{", "\\}",
                                        "\\textbackslash{}", "\\textasciitilde{}",
                                        "\\textasciicircum{}", "\\textless{}", "\\textgreater{}",
                                        "\\textbar{}", "{[}", "{*}", "{`}", "{-}"});
}

void put_markdown(FILE *stream, const char *text) {
    put_replacing(stream, text, "\\|`*_[<&$~",
                  (const char *const[]){"\\\\", "\\|", "\\`", "\\*", "\\_", "\\[", "&lt;", "&amp;",
                                        "\\$", "\\~"});
}

/* An apostrophe goes by its code: gnuplot misreads its own escape at the start of a string, and
 * one in double quotes makes it expand macros in what follows. */
void put_gnuplot(FILE *stream, const char *text) {
    fputc('\'', stream);
    put_replacing(stream, text, "'", (const char *const[]){"'.\"\\047\".'"});
    fputc('\'', stream);
}

void put_base64(FILE *stream, const unsigned char *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < size; start += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (start + i < size ? bytes[start + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(start + i <= size ? DIGITS[group >> (18 - 6 * i) & 63] : '=', stream);
    }
}
