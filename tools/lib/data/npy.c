#include "data/npy.h"

#include <ctype.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The text after 'key': in the header, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key), *colon = found ? strchr(found, ':') : nullptr;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

/* Such as '<f4'. `unit` is the bytes that swap places where the order isn't ours, or 0. */
static bool parse_type(const char *text, number_type *type, int *unit) {
    constexpr long LONGEST_TEXT = 4096;
    if (strlen(text) < 4 || !strchr("<>|=", text[1]) || !strchr("uifbUS", text[2]))
        return fail("it holds %s, and not plain numbers or text", strncmp(text, "'|O", 3) == 0
                                                                      ? "pickled Python objects"
                                                                      : "records or rare types");
    const char kind = text[2];
    const long size = strtol(text + 3, nullptr, 10);
    const bool is_text = isupper(kind);
    if (is_text ? size < 1 || size > LONGEST_TEXT
                : (size != 1 || kind == 'f') && size != 2 && size != 4 && size != 8)
        return fail("its items are of a rare size, %ld", size);
    *type = (number_type){kind, (int)size * (kind == 'U' ? 4 : 1)};
    *unit = text[1] != '>' || kind == 'S' ? 0 : kind == 'U' ? 4 : type->bytes;
    return true;
}

static bool parse_shape(const char *text, npy_array *array, size_t *bytes) {
    if (*text != '(')
        return fail("its header is damaged");
    *bytes = array->type.bytes;
    for (text++; isdigit((unsigned char)*text); text += strspn(text, "L, ")) {
        if (array->axes == MAX_ARRAY_AXES)
            return fail("it has more than %d axes; only flat pictures can be read", MAX_ARRAY_AXES);
        const size_t size = array->sizes[array->axes++] = strtoull(text, (char **)&text, 10);
        if (ckd_mul(bytes, *bytes, size))
            return fail("its header is damaged");
    }
    return *text != ')' ? fail("its header is damaged")
                        : (array->axes && *bytes) || fail("it is empty");
}

/* In Fortran's order the first axis runs fastest. */
static size_t place_in_fortran_order(const npy_array *array, size_t index) {
    size_t place = 0;
    for (int axis = array->axes - 1; axis >= 0; axis--) {
        place = place * array->sizes[axis] + index % array->sizes[axis];
        index /= array->sizes[axis];
    }
    return place;
}

static void rearrange(npy_array *array, size_t bytes, bool fortran, int unit) {
    const size_t item = array->type.bytes, flip = unit ? unit - 1 : 0;
    array->rearranged = allocate(bytes, 1);
    for (size_t i = 0; i < bytes / item; i++) {
        const uint8_t *from =
            array->values + item * (fortran ? place_in_fortran_order(array, i) : i);
        for (size_t b = 0; b < item; b++)
            array->rearranged[i * item + b] = from[b ^ flip];
    }
    array->values = array->rearranged;
}

bool npy_parse(mapping file, npy_array *array) {
    constexpr size_t VERSION_AT = 6;
    constexpr size_t LENGTH_AT = 8;
    *array = (npy_array){};
    if (file.size < LENGTH_AT + 4 || memcmp(file.bytes, "\x93NUMPY", VERSION_AT) != 0)
        return fail("it is not a NumPy array");
    const number_type length_type = {'u', file.bytes[VERSION_AT] == 1 ? 2 : 4};
    const size_t length = (size_t)number_at(length_type, file.bytes + LENGTH_AT, 0),
                 start = LENGTH_AT + length_type.bytes + length;
    if (start > file.size)
        return fail("it is cut short");
    char *header = memcpy(allocate(length + 1, 1), file.bytes + start - length, length);
    int unit = 0;
    size_t bytes = 0;
    const bool fortran = *value_of(header, "fortran_order") == 'T';
    const bool parsed = parse_type(value_of(header, "descr"), &array->type, &unit) &&
                        parse_shape(value_of(header, "shape"), array, &bytes) &&
                        (bytes <= file.size - start || fail("it is cut short"));
    free(header);
    array->values = file.bytes + start;
    if (parsed && (fortran || unit))
        rearrange(array, bytes, fortran, unit);
    return parsed;
}

void npy_free(npy_array *array) {
    free(array->rearranged);
    *array = (npy_array){};
}
